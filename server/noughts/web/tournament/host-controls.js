// The host's controls: the invitation, the start position, rounds, latecomers and the end.
import { LOCALE, t, tn } from "../language.js";
import { dueOn, OTHER } from "../net/notation.js";
import { codeOf } from "../net/socket.js";
import { client, tournament } from "../ui/clients.js";
import { attempt, confirmThen, onClick, wireCopying } from "../ui/controls.js";
import { byId, dialog, field, setText, setVisible, showText, verbatim } from "../ui/dom.js";
import { IS_LOCAL, qrCode, shared } from "../ui/site.js";
import { thumbnail } from "../ui/sketch.js";
import { nameInText } from "../ui/words.js";

const LIST = new Intl.ListFormat(LOCALE);
const MOST_NAMED = 12;

/**
 * Draws the invitation. It fills the page before the first round, and afterwards is one press away.
 * @param {Standing} standing
 */
function drawInvitation({ code, status, open }) {
  const [isShown, isLobby] = [tournament.known.role === "host" && status !== "finished", status === "open"];
  setVisible({ door: isShown, "show-door": isShown && !isLobby, "is-closed": !open });
  if (!isShown) return dialog("large-door").close();
  const holder = isLobby ? byId("lobby-door") : dialog("large-door");
  if (!holder.contains(byId("door"))) holder.prepend(byId("door"));
  // Translators: entry is whether new players can join the tournament. This and "Open entry" are commands.
  setText("entry", open ? t("Close entry") : t("Open entry"));
  if (field("link").value) return;
  field("link").value = shared(`/t/${code}`);
  byId("qr").setAttribute("src", qrCode(`/t/${code}`));
  // As someone would copy it from the screen.
  const address = verbatim(field("link").value.replace("https://", ""));
  // Translators: "this" is a QR code.
  setText("address", t("Scan this, or go to {address}", { address }));
  for (const id of ["code", "small-code"]) setText(id, code);
  const warning = t(
    "This address works only on this computer. Start the server with {option}, and host from the address that it prints.",
    { option: verbatim("--host 0.0.0.0") },
  );
  showText("local-only", IS_LOCAL && warning);
}

const THEMES = {
  // Translators: this and the next four are kinds of position from which a round can start.
  opening: t("Answer the first move"),
  "stop-fork": t("Stop a fork"),
  fork: t("Make a fork"),
  block: t("Block"),
  win: t("Win now"),
};
const STARTS = {
  "": t("From the empty board"),
  ...THEMES,
  own: t("Your own position"),
  solver: t("Choose on the solver…"),
};

/**
 * A start as the players will see it. X moves first in every room, so an O-first position's marks are exchanged.
 * @param {import("../saved/tournaments.js").ChosenStart} start
 */
function preview({ board, first }) {
  const played = first === "X" ? board : board.replace(/[XO]/g, (mark) => OTHER[/** @type {Mark} */ (mark)]);
  return [thumbnail(played, {}), t("{mark} to move", { mark: dueOn(played, "X") })];
}

/** The position that the host has chosen for the next round, if any. @param {string} code */
const chosenStart = (code) => tournament.saved.get(code)?.start ?? null;

/** @param {string} code */
function drawStart(code) {
  const [start, picture, select] = [chosenStart(code), byId("start-picture"), field("start")];
  if (picture.dataset.start === JSON.stringify(start)) return;
  picture.dataset.start = JSON.stringify(start);
  picture.replaceChildren(...(start ? preview(start) : []));
  byId("another-start").hidden = !start;
  select.querySelector('[value="own"]')?.toggleAttribute("disabled", start?.topic !== "own");
  select.value = start?.topic ?? "";
}

/** @param {string} code @param {string} topic */
async function chooseStart(code, topic) {
  if (topic === "solver") return location.assign("solve");
  const task = topic in THEMES && (await client.query({ type: "practice", topic })).task;
  tournament.saved.update(code, { start: task ? { board: task.board, first: "X", topic } : null });
  drawStart(code);
}

const currentRound = () => tournament.known.standing?.round ?? 0;

/** @param {string} code */
async function startRound(code) {
  const [start, round] = [chosenStart(code), currentRound() + 1];
  try {
    await tournament.act("start_round", { round, start: start && { board: start.board, first: start.first } });
  } catch (error) {
    // Another of the host's tabs may have been quicker.
    if (codeOf(error) !== "stale" || currentRound() < round) throw error;
  }
}

/** @param {string} code */
export function wireHostControls(code) {
  const select = field("start");
  select.append(...Object.entries(STARTS).map(([value, words]) => new Option(words, value)));
  // Going to the solver would lose a token that is only in this page.
  if (!tournament.saved.isStored(code)) select.querySelector('[value="solver"]')?.remove();
  select.addEventListener("change", () => attempt(select, () => chooseStart(code, select.value)));
  byId("report").setAttribute("href", `t/${code}?report`);
  wireCopying("copy-link", "link");
  onClick({
    "show-door": () => dialog("large-door").showModal(),
    entry: () => tournament.act("set_entry", { open: !tournament.known.standing?.open }),
    "another-start": () => chooseStart(code, chosenStart(code)?.topic === "own" ? "solver" : select.value),
    "start-round": () => startRound(code),
    "pair-late": () => tournament.act("pair_latecomers", { round: currentRound() }),
    end() {
      // The round that the host is asked about may be over by the time that they answer.
      const round = currentRound();
      confirmThen("end", () => tournament.act("end_round", { round }));
    },
    finish: () => confirmThen("finish", () => tournament.act("finish_tournament")),
    delete: () => confirmThen("delete", () => tournament.act("delete_tournament")),
  });
}

/** The sentence that says whom a round would leave out. @param {Entrant[]} players */
function whoIsOffline(players) {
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

/** @param {Standing} standing */
const latecomers = ({ players, pairings }) =>
  players.filter(({ player, online }) => online && !pairings.some((each) => each.players.includes(player)));

/** @param {Standing} standing */
export function drawHostControls(standing) {
  const { known, ended, isLive } = tournament;
  const isHost = known.role === "host" && !ended;
  const [playing, over] = [isHost && standing.status === "playing", standing.status === "finished"];
  const [canStart, late] = [isHost && !playing && !over, playing ? latecomers(standing).length : 0];
  const asking = { end: playing, finish: isHost && !over && standing.round > 0, delete: isHost };
  setVisible({
    ...asking,
    "host-controls": isHost,
    "start-round": canStart,
    "start-choice": canStart,
    "pair-late": late,
    "finish-early": playing,
    report: standing.round > 0,
  });
  for (const [id, applies] of Object.entries(asking)) if (!applies) dialog(`confirm-${id}`).close();
  // Pairing goes by who is online, which a page that has lost the server does not know.
  for (const id of ["start-round", "pair-late"]) field(id).disabled = !isLive;
  const players = standing.players.filter(({ left }) => !left);
  showText("absent", canStart && isLive && whoIsOffline(players));
  const isAnyOffline = players.some(({ online }) => !online);
  byId("absent").classList.toggle("alert", isAnyOffline);
  setText("start-round", t("Start round {round}", { round: standing.round + 1 }));
  // Translators: a button that gives opponents to those who came after the round began.
  setText("pair-late", t("Add late players ({number})", { number: late }));
  drawStart(standing.code);
  drawInvitation(standing);
}
