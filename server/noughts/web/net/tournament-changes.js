// Every request that changes a tournament, and how to tell that it took effect. Each names all that it is about.

/** @typedef {import("./changes.js").Change<Standing>} Change */

/** @param {string} notDone @param {string} maybeNotDone @param {Change["tookEffect"]} tookEffect @returns {Change} */
const change = (notDone, maybeNotDone, tookEffect) => ({
  notDone,
  maybeNotDone,
  tookEffect,
  obstacles: [],
  guards: () => ({}),
});

/** @param {Standing} standing @param {unknown} player */
const isIn = (standing, player) => standing.players.some((each) => each.player === player && !each.left);

export const TOURNAMENT_CHANGES = {
  set_entry: change(
    "Entry was not changed.",
    "Entry may not have been changed.",
    ({ now, request }) => now.open === request.open,
  ),
  start_round: change(
    "Round {round} was not started.",
    "Round {round} may not have been started.",
    ({ now, request }) => now.round >= Number(request.round),
  ),
  end_round: change(
    "Round {round} was not ended.",
    "Round {round} may not have been ended.",
    ({ now, request }) => now.round > Number(request.round) || ["between", "finished"].includes(now.status),
  ),
  remove_player: change(
    "The player was not removed.",
    "The player may not have been removed.",
    ({ before, now, request }) => isIn(before, request.player) && !isIn(now, request.player),
  ),
  finish_tournament: change(
    "The tournament was not finished.",
    "The tournament may not have been finished.",
    ({ now }) => now.status === "finished",
  ),
  leave_tournament: change(
    "You have not left the tournament.",
    "You may not have left the tournament.",
    ({ isInside }) => !isInside,
  ),
};
