// What the page says about a tournament.

import { LOCALE, sentences, t, tc, tn } from "../language.js";
import { nameInText } from "../ui/words.js";

const ORDINALS = new Intl.PluralRules(LOCALE, { type: "ordinal" });
const LIST = new Intl.ListFormat(LOCALE);
const MOST_NAMED = 12;

export const LEFT = tc("has left the tournament", "left");

/** @param {number} place */
export function ordinal(place) {
  /** @type {Record<string, string>} */
  const forms = {
    // Translators: a place in the standings, in CLDR's ordinal form "one". If your language lacks it, copy "{place}th".
    one: t("{place}st", { place }),
    // Translators: the ordinal form "two". If your language lacks it, copy "{place}th".
    two: t("{place}nd", { place }),
    // Translators: the ordinal form "few". If your language lacks it, copy "{place}th".
    few: t("{place}rd", { place }),
  };
  // Translators: any other place in the standings. It stands alone, or fills {place} in a sentence. Keep it short.
  return forms[ORDINALS.select(place)] ?? t("{place}th", { place });
}

/** @param {number} count */
export const players = (count) => tn("{count} player", "{count} players", count);

/** @param {number} count */
export const points = (count) =>
  // Translators: a draw is worth half a point, so {count} can be 0.5 or 1.5.
  tn("{count} point", "{count} points", count);

/** @param {number} count */
export const jointFirst = (count) => tn("Joint 1st, with {count} point", "Joint 1st, with {count} points", count);

/** @param {number} count */
export const finishedGames = (count) => tn("{count} finished game", "{count} finished games", count);

/** @param {number} mistakes @param {number} tries */
export const wrong = (mistakes, tries) =>
  // Translators: under a position, which came up {count} times, and was played wrongly in {mistakes} of them.
  tn("Wrong {mistakes} of {count} time", "Wrong {mistakes} of {count} times", tries, { mistakes });

/** @param {{round: number, outcome: string, against: string}} game */
export function playedGame({ round, outcome, against }) {
  const name = nameInText(against);
  // Translators: this and the next three are links in a player's row. R is short for round, and v for versus.
  if (outcome === "unplayed") return t("R{round} not played v {name}", { round, name });
  if (outcome === "draw") return t("R{round} drew v {name}", { round, name });
  return outcome === "win" ? t("R{round} won v {name}", { round, name }) : t("R{round} lost v {name}", { round, name });
}

/** Who a round would leave out. @param {Entrant[]} players */
export function whoIsOffline(players) {
  const names = players.filter(({ online }) => !online).map(({ name }) => nameInText(name));
  if (!names.length) return players.length ? t("Everyone is online.") : null;
  const count = names.length;
  if (count > MOST_NAMED)
    return tn(
      "{count} player is offline, and would sit out. The list marks them.",
      "{count} players are offline, and would sit out. The list marks them.",
      count,
    );
  // Translators: {names} lists one or more players, who would miss the next round.
  return tn("{names} is offline, and would sit out.", "{names} are offline, and would sit out.", count, {
    names: LIST.format(names),
  });
}

/** @param {Standing} standing @param {string} role */
export function heading({ status, round, pairings }, role) {
  if (status === "open" && role === "host") return t("Waiting for players");
  if (status === "open")
    return role === "player" ? t("You are in. Wait for the first round") : t("Waiting for the first round");
  if (status === "finished") return t("Final standings");
  if (status !== "playing") return t("Round {round} is over", { round });
  const [playing, all] = [pairings.filter(({ games }) => games < 2).length, pairings.length];
  return tn(
    "Round {round}: {playing} of {count} pair still playing",
    "Round {round}: {playing} of {count} pairs still playing",
    all,
    { round, playing },
  );
}

/** @param {Standing} standing @param {Entrant} me */
export function ownStanding(standing, me) {
  const [name, field] = [nameInText(me.name), standing.players.filter(({ left }) => !left)];
  if (!me.rank || !field.some((each) => each.points)) return t("You are {name}.", { name });
  const blanks = { name, place: ordinal(me.rank), players: field.length };
  if (field.some((each) => each !== me && each.rank === me.rank))
    // Translators: "joint" means that someone else has the same place.
    return tn(
      "You are {name}, joint {place} of {players} with {count} point.",
      "You are {name}, joint {place} of {players} with {count} points.",
      me.points,
      blanks,
    );
  // Translators: as in "You are Ann, 2nd of 12 with 1.5 points."
  return tn(
    "You are {name}, {place} of {players} with {count} point.",
    "You are {name}, {place} of {players} with {count} points.",
    me.points,
    blanks,
  );
}

/** @param {Standing} standing @param {Pairing | undefined} own */
export function whatNext({ status, untimed }, own) {
  if (status === "finished") return "";
  if (status === "playing" && !own)
    return t("This round began without you. Keep this page open: the host can add you.");
  return sentences(
    t("Keep this page open and your screen on. Your next game starts by itself."),
    !untimed && t("If your screen locks on your turn, you can lose, even with time on your clock."),
  );
}

/** @param {number} round */
export const unplayed = (round) =>
  t(
    "You missed your two games of round {round}. Neither of you moved, so nobody got a point. When the page says “Your turn”, tap a square.",
    { round },
  );

/** @param {string} role */
export const notRemembered = (role) =>
  role === "host"
    ? t("This browser will not remember that you are the host, so keep this page open.")
    : t("This browser will not remember your place, so keep this page open.");
