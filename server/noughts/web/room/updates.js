// Turns each update of a room into a note, an announcement for a screen reader, and a sound.

import { sentences, t } from "../language.js";
import { OTHER } from "../net/notation.js";
import { withdrawComplaint } from "../ui/controls.js";
import { announce, forgetAnnouncements, showText } from "../ui/dom.js";
import { here } from "../ui/site.js";
import { sound } from "../ui/sounds.js";
import { outcome } from "../ui/words.js";
import * as words from "./words.js";

/** @import { RoomClient } from "../net/room-client.js" */

/** @param {State} before @param {State} state @param {Me} me */
function tuneFor(before, state, me) {
  if (state.result) return before.result ? null : outcome(state.result, me);
  if (!me || state.players[OTHER[me]]?.bot) return null;
  if (state.turn && (before.status === "waiting" || before.awaited.includes(OTHER[me])) && !state.awaited.length)
    return "arrival";
  return state.turn === me && (before.turn !== me || before.game !== state.game) ? "turn" : null;
}

export class RoomUpdates {
  /** @type {State | null} */
  #state = null;
  /** @type {{isConnected: boolean, ended: string | null}} */
  #last = { isConnected: true, ended: null };
  /** The room's game and status when this tab came in, or null once either has changed. @type {string | null} */
  #atEntry = "";

  /** @param {RoomClient} client @param {State | null} state The one on show. @param {Me} me */
  receive(client, state, me) {
    const [{ isConnected }, { ended }, before, last] = [client.connection, client, this.#state, this.#last];
    [this.#state, this.#last] = [state, { isConnected, ended }];
    if (ended && ended !== last.ended) announce(words.spokenHeading(ended));
    else if (isConnected !== last.isConnected)
      announce(isConnected ? t("Reconnected.") : t("Connection lost. Reconnecting…"));
    if (state && state !== before) this.#showChange(before, state, me, client.known);
    this.#showSeatNotice(client);
  }

  /** Shows why this tab has no seat, but only until the room moves on. @param {RoomClient} client */
  #showSeatNotice({ connection: { isInside }, ended, seatNotice, known: { state } }) {
    const now = isInside ? `${state?.game} ${state?.status}` : "";
    if (!isInside || this.#atEntry === "") this.#atEntry = now;
    else if (this.#atEntry !== now) this.#atEntry = null;
    const notice = (ended || this.#atEntry !== null) && seatNotice;
    if (showText("seat-notice", notice) && notice) announce(notice);
  }

  /** @param {State | null} before @param {State} state @param {Me} me @param {RoomClient["known"]} known */
  #showChange(before, state, me, { ticket, serviceTime }) {
    const tune = before && ticket && tuneFor(before, state, me);
    if (tune) sound(tune);
    if (state.match && before && words.namesIn(before) !== words.namesIn(state)) forgetAnnouncements();
    if (before?.room !== state.room) {
      // On a tournament's page the address stays the tournament's.
      if (here()[0] === "r") history.replaceState(null, "", `r/${state.room}`);
      const heading = words.spokenHeading(words.status(state, me));
      announce(sentences(words.cause(state, me), heading, words.ownMark(me)));
      showText("note", null);
    } else if (before.version !== state.version || before.board !== state.board) {
      const spoken = words.spoken(before, state, me, serviceTime);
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
}
