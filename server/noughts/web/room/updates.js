// Turns each update of a room into a note, an announcement for a screen reader, and a sound.

import { sentences, t } from "../language.js";
import { OTHER } from "../net/notation.js";
import { client } from "../ui/clients.js";
import { withdrawComplaint } from "../ui/controls.js";
import { announce, forgetAnnouncements, showText } from "../ui/dom.js";
import { here } from "../ui/site.js";
import { sound } from "../ui/sounds.js";
import { outcome } from "../ui/words.js";
import * as words from "./words.js";

/** @param {State} before @param {State} state @param {Me} me */
function tuneFor(before, state, me) {
  if (state.result) return before.result ? null : outcome(state.result, me);
  if (!me || state.players[OTHER[me]]?.bot) return null;
  if (state.turn && (before.status === "waiting" || before.awaited.includes(OTHER[me])) && !state.awaited.length)
    return "arrival";
  return state.turn === me && (before.turn !== me || before.game !== state.game) ? "turn" : null;
}

/** @param {State | null} before @param {State} state @param {Me} me */
function showChange(before, state, me) {
  const tune = before && client.known.ticket && tuneFor(before, state, me);
  if (tune) sound(tune);
  if (state.match && before && words.namesIn(before) !== words.namesIn(state)) forgetAnnouncements();
  if (before?.room !== state.room) {
    // On a tournament's page the address stays the tournament's.
    if (here()[0] === "r") history.replaceState(null, "", `r/${state.room}`);
    const heading = words.spokenHeading(words.status(state, me));
    announce(sentences(words.cause(state, me), heading, words.ownMark(me)));
    showText("note", null);
  } else if (before.version !== state.version || before.board !== state.board) {
    const spoken = words.spoken(before, state, me, client.known.serviceTime);
    // If a reaction took a note away, the controls under it would move.
    if (!spoken && before.reaction?.number !== state.reaction?.number) return;
    announce(spoken);
    showText("note", sentences(...words.notes(before, state, me)));
    // That a request failed stays true, and may not have been seen yet. It goes with the person's next press.
    withdrawComplaint("");
    // A new game, or the first, needs its board in view.
    if (state.turn && !before.turn) scrollTo(0, 0);
  }
}

/** Gives the function that receives each update of one page's room. */
export function roomUpdates() {
  /** @type {{state: State | null, isConnected: boolean, ended: string | null}} */
  let last = { state: null, isConnected: true, ended: null };
  /** The room's game and status when this tab came in, or null once either has changed. @type {string | null} */
  let atEntry = "";

  /** Shows why this tab has no seat, but only until the room moves on. */
  function showSeatNotice() {
    const [{ isInside }, { state }] = [client.connection, client.known];
    const now = isInside ? `${state?.game} ${state?.status}` : "";
    if (!isInside || atEntry === "") atEntry = now;
    else if (atEntry !== now) atEntry = null;
    const notice = (client.ended || atEntry !== null) && client.seatNotice;
    if (showText("seat-notice", notice) && notice) announce(notice);
  }

  /** @param {State | null} state The one on show. @param {Me} me */
  return (state, me) => {
    const [{ isConnected }, { ended }, before] = [client.connection, client, last];
    last = { state, isConnected, ended };
    if (ended && ended !== before.ended) announce(words.spokenHeading(ended));
    else if (isConnected !== before.isConnected)
      announce(isConnected ? t("Reconnected.") : t("Connection lost. Reconnecting…"));
    if (state && state !== before.state) showChange(before.state, state, me);
    showSeatNotice();
  };
}
