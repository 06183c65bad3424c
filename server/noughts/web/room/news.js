// Tells the person what has changed in their room: in a note, to a screen reader, and with a sound.

import { OTHER } from "../net/marks.js";
import { withdrawComplaint } from "../ui/controls.js";
import { announce, setLine } from "../ui/dom.js";
import { here } from "../ui/site.js";
import { sound } from "../ui/sounds.js";
import * as words from "../ui/words.js";

/** @param {State} before @param {State} state @param {Mark} me */
function tuneFor(before, state, me) {
  if (state.result) return before.result ? null : words.outcome(state.result, me);
  if (state.players[OTHER[me]]?.bot) return null;
  if (state.turn && before.status === "waiting") return "arrival";
  return state.turn === me && (before.turn !== me || before.game !== state.game) ? "turn" : null;
}

export class RoomNews {
  /** @type {State | null} */
  #state = null;
  /** @type {{isConnected: boolean, ended: string | null, seatNews: string | null}} */
  #told = { isConnected: true, ended: null, seatNews: null };

  /** @param {import("../net/room-client.js").RoomClient} client @param {State | null} state The one on show. */
  tell({ isConnected, ended, seatNews, known }, state) {
    const [before, told] = [this.#state, this.#told];
    [this.#state, this.#told] = [state, { isConnected, ended, seatNews }];
    if (ended && ended !== told.ended) announce(words.sentence(ended));
    else if (isConnected !== told.isConnected)
      announce(isConnected ? "Reconnected." : "Connection lost. Reconnecting…");
    if (state && state !== before) this.#tellOf(before, state, known);
    if (seatNews !== told.seatNews) announce(seatNews);
    setLine("seat-news", !ended && seatNews);
  }

  /** @param {State | null} before @param {State} state @param {import("../net/known-room.js").KnownRoom} known */
  #tellOf(before, state, { mark: me, serviceTime }) {
    const tune = before && me && tuneFor(before, state, me);
    if (tune) sound(tune);
    if (before?.room !== state.room) {
      // On a tournament's page the address stays the tournament's.
      if (here()[0] === "r") history.replaceState(null, "", `r/${state.room}`);
      announce(`${words.sentence(words.status(state, me))}${me ? ` You are ${me}.` : ""}`);
      setLine("note", null);
    } else if (before.version !== state.version || before.board !== state.board) {
      announce(words.spoken(before, state, me, serviceTime));
      setLine("note", words.notes(before, state, me).join(" "));
      withdrawComplaint();
      // A new game, or the first, needs its board in view.
      if (state.turn && !before.turn) scrollTo(0, 0);
    } else {
      // Even a state that brings nothing new shows that the server can save again.
      withdrawComplaint("unavailable");
    }
  }
}
