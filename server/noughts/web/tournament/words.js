// What the page says about a tournament. Each sentence is whole, so that it can be translated.
import { verbatim } from "../ui/dom.js";

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
const LIST = new Intl.ListFormat("en-GB");
const MOST_NAMED = 12;

/** @param {number} n */
export function ordinal(n) {
  /** @type {Record<string, string>} */
  const forms = { one: `${n}st`, two: `${n}nd`, few: `${n}rd` };
  return forms[ORDINALS.select(n)] ?? `${n}th`;
}

/** @param {number} count */
export const players = (count) => (count === 1 ? "1 player" : `${count} players`);

/** @param {number} count */
export const points = (count) => (count === 1 ? "1 point" : `${count} points`);

/** @param {number} count */
export const jointFirst = (count) => (count === 1 ? "Joint 1st, with 1 point" : `Joint 1st, with ${count} points`);

/** @param {number} count */
export const finishedGames = (count) => (count === 1 ? "1 finished game" : `${count} finished games`);

/** @param {number} count @param {number} tries */
export const wrong = (count, tries) => (tries === 1 ? `Wrong ${count} of 1 time` : `Wrong ${count} of ${tries} times`);

/** @param {{round: number, outcome: string, against: string}} game */
export function playedGame({ round, outcome, against }) {
  const name = verbatim(against);
  if (outcome === "unplayed") return `R${round} not played v ${name}`;
  if (outcome === "draw") return `R${round} drew v ${name}`;
  return outcome === "win" ? `R${round} won v ${name}` : `R${round} lost v ${name}`;
}

/** Who a round would leave out. @param {Entrant[]} players */
export function whoIsOffline(players) {
  const names = players.filter(({ online }) => !online).map(({ name }) => verbatim(name));
  if (!names.length) return players.length ? "Everyone is online." : null;
  if (names.length > MOST_NAMED) return `${names.length} players are offline, and would sit out. The list marks them.`;
  return names.length === 1
    ? `${names[0]} is offline, and would sit out.`
    : `${LIST.format(names)} are offline, and would sit out.`;
}

/** @param {Standing} standing @param {string} role */
export function heading({ status, round, pairings }, role) {
  if (status === "open" && role === "host") return "Waiting for players";
  if (status === "open")
    return role === "player" ? "You are in. Wait for the first round" : "Waiting for the first round";
  if (status === "finished") return "Final standings";
  if (status !== "playing") return `Round ${round} is over`;
  const [playing, all] = [pairings.filter(({ games }) => games < 2).length, pairings.length];
  return all === 1
    ? `Round ${round}: ${playing} of 1 pair still playing`
    : `Round ${round}: ${playing} of ${all} pairs still playing`;
}

/** @param {Standing} standing @param {Entrant} me */
export function ownStanding(standing, me) {
  const [name, field] = [verbatim(me.name), standing.players.filter(({ left }) => !left)];
  if (!me.rank || !field.some((each) => each.points)) return `You are ${name}.`;
  const [place, size, score] = [ordinal(me.rank), field.length, points(me.points)];
  const isJoint = field.some((each) => each !== me && each.rank === me.rank);
  return isJoint
    ? `You are ${name}, joint ${place} of ${size} with ${score}.`
    : `You are ${name}, ${place} of ${size} with ${score}.`;
}

/** @param {Standing} standing @param {Pairing | undefined} own */
export function whatNext({ status, untimed }, own) {
  if (status === "finished") return "";
  if (status === "playing" && !own) return "This round began without you. Keep this page open: the host can add you.";
  return untimed
    ? "Keep this page open and your screen on. Your next game starts by itself."
    : "Keep this page open and your screen on. Your next game starts by itself. If your screen locks on your turn, you can lose, even with time on your clock.";
}

/** @param {number} round */
export const unplayed = (round) =>
  `You missed your two games of round ${round}. Neither of you moved, so nobody got a point. When the page says “Your turn”, tap a cell.`;

/** @param {string} role */
export const notRemembered = (role) =>
  role === "host"
    ? "This browser will not remember that you are the host, so keep this page open."
    : "This browser will not remember your place, so keep this page open.";
