// Every request that changes a tournament, and how to tell that it took effect. Each names all that it is about.
import { t } from "../language.js";

/** @typedef {import("./requests.js").Change<Standing>} Change */
/** @typedef {keyof typeof TOURNAMENT_CHANGES} TournamentRequest */

/** @param {string} notDone @param {string} maybeNotDone @param {Change["tookEffect"]} tookEffect @returns {Change} */
const change = (notDone, maybeNotDone, tookEffect) => ({
  notDone,
  maybeNotDone,
  tookEffect,
  obstacles: [],
  guards: () => ({}),
});

/** @param {Standing} standing @param {Ask} request */
const rowOf = (standing, request) => standing.players.find((each) => each.player === request.player);

/** Whether the player is removed. To have left is not enough, as that keeps the name. @type {Change["tookEffect"]} */
function isRemoved({ before, now, request }) {
  const row = rowOf(now, request);
  return row ? row.left && row.name === `Player ${row.player}` : Boolean(rowOf(before, request));
}

/**
 * Whether the player is renamed. If no name was given, a repeat would give a second nickname, so any new name counts.
 * @type {Change["tookEffect"]}
 */
function isRenamed({ before, now, request }) {
  const [was, row, name] = [rowOf(before, request), rowOf(now, request), String(request.name ?? "").trim()];
  if (!was || !row) return false;
  return name ? row.name === name : row.name !== was.name;
}

/** The `tookEffect` of a request that leaves no sure sign in the standing, and is harmless to repeat. */
const onlyItsReplyTells = () => false;

/**
 * Players have gone offline. After an outage the host is often the first back, and a round would pair only a few.
 * @type {Change["obstacles"][0]}
 */
function hasLostPlayers({ seen, now }) {
  const wasOnline = new Set(seen.players.filter(({ online }) => online).map(({ player }) => player));
  const isAnyLost = now.players.some(({ player, online, left }) => wasOnline.has(player) && !online && !left);
  return isAnyLost && t("Some players have gone offline since you asked.");
}

export const TOURNAMENT_CHANGES = {
  set_entry: change(
    // Translators: entry is whether new players can join the tournament.
    t("Entry was not changed."),
    t("Entry may not have been changed."),
    ({ now, request }) => now.open === request.open,
  ),
  start_round: {
    ...change(
      t("Round {round} was not started."),
      t("Round {round} may not have been started."),
      ({ now, request }) => now.round >= Number(request.round),
    ),
    obstacles: [hasLostPlayers],
  },
  end_round: change(
    t("Round {round} was not ended."),
    t("Round {round} may not have been ended."),
    ({ now, request }) => now.round > Number(request.round) || ["between", "finished"].includes(now.status),
  ),
  pair_latecomers: change(
    t("The late players were not added."),
    t("The late players may not have been added."),
    ({ before, now, request }) =>
      now.round === request.round && before.round === now.round && now.pairings.length > before.pairings.length,
  ),
  remove_player: change(t("The player was not removed."), t("The player may not have been removed."), isRemoved),
  rename_player: change(t("The player was not renamed."), t("The player may not have been renamed."), isRenamed),
  restore_player: change(
    t("The place was not given back."),
    t("The place may not have been given back."),
    onlyItsReplyTells,
  ),
  new_host_key: change(
    t("The spare link was not replaced."),
    t("The spare link may not have been replaced."),
    onlyItsReplyTells,
  ),
  delete_tournament: change(
    t("The tournament was not deleted."),
    t("The tournament may not have been deleted."),
    ({ isInside }) => !isInside,
  ),
  finish_tournament: change(
    t("The tournament was not finished."),
    t("The tournament may not have been finished."),
    ({ now }) => now.status === "finished",
  ),
  leave_tournament: change(
    t("You have not left the tournament."),
    t("You may not have left the tournament."),
    ({ isInside }) => !isInside,
  ),
};
