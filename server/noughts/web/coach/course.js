// Which practice task comes next. One's own mistakes are a detour, from which one returns to one's place.
import { isOwnMistake, MISTAKE, noteTask, progress } from "../saved/progress.js";

/** @param {string} id */
export const topicOf = (id) => id.split(":")[0];

/** The id of the next mistake to put right. None comes twice running. @param {string} [lastBoard] */
export function nextMistake(lastBoard) {
  const board = progress().mistakes.find((each) => each !== lastBoard);
  return board ? `${MISTAKE}:${board}` : null;
}

/**
 * Saves the task that follows an answer, and returns its id. A reload goes on from there, unless there is a review to read.
 * @param {Task} answered @param {VerdictFrame} verdict @param {string} answer
 */
export function advance(answered, { task: offered, review }, answer) {
  if (!isOwnMistake(answered.id)) noteTask(offered.id);
  const mistake = topicOf(offered.id) === "mixed" ? nextMistake(answered.board) : null;
  const id = goTo(mistake ?? (isOwnMistake(answered.id) ? progress().place : null) ?? offered.id);
  if (review) history.replaceState({ reviewing: [topicOf(answered.id), answered.id, answer] }, "");
  return id;
}

/** Saves the task in hand, and names its topic in the address. @param {string} id */
export function goTo(id) {
  noteTask(id);
  // The browser's history keeps it where storage is blocked.
  history.replaceState({ task: id }, "", `practice#${topicOf(id)}`);
  return id;
}

/**
 * Saves a choice that the server has yet to answer, so that a reload keeps it. A topic alone is saved as a link to it.
 * @param {string} topic @param {string | null} [id]
 */
export const noteChoice = (topic, id) => (id ? goTo(id) : history.replaceState(null, "", `practice#${topic}`));

/**
 * Where the page opens. A link may name a topic, but after a reload or Back the address is only what the page itself
 * once wrote, and the saved task is newer.
 * @returns {[topic: string, id: string | null, answer?: string]}
 */
export function opening() {
  if (history.state?.reviewing) return history.state.reviewing;
  const saved = progress().task ?? history.state?.task;
  const named = history.state ? "" : location.hash.slice(1);
  if (saved && [topicOf(saved), ""].includes(named)) return [topicOf(saved), saved];
  if (named !== MISTAKE) return [named || "lines", null];
  return ["lines", nextMistake() ?? saved ?? null];
}
