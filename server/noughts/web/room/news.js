// Tells the person what has changed in their room: in a note, to a screen reader, and with a sound.
import { sentences, t } from "../language.js";
import { OTHER } from "../net/marks.js";
import { withdrawComplaint } from "../ui/controls.js";
import { announce, forgetAnnouncements, setLine } from "../ui/dom.js";
import { here } from "../ui/site.js";
import { sound } from "../ui/sounds.js";
import { outcome } from "../ui/words.js";
import * as words from "./words.js";

/** @import { RoomClient } from "../net/room-client.js" */

/** @param {State} before @param {State} state @param {Mark | null} me */
function tuneFor(before, state, me) {
  if (state.result) return before.result ? null : outcome(state.result, me);
  if (!me || state.players[OTHER[me]]?.bot) return null;
  if (state.turn && (before.status === "waiting" || before.awaited.includes(OTHER[me])) && !state.awaited.length)
    return "arrival";
  return state.turn === me && (before.turn !== me || before.game !== state.game) ? "turn" : null;
}

export class RoomNews {
  /** @type {State | null} */
  #state = null;
  /** @type {{isConnected: boolean, ended: string | null}} */
  #told = { isConnected: true, ended: null };
  /** The room's game and status when this tab came in, or null once either has changed. @type {string | null} */
  #atEntry = "";

  /** @param {RoomClient} client @param {State | null} state The one on show. @param {Mark | null} me */
  tell(client, state, me) {
    const [{ isConnected, ended }, before, told] = [client, this.#state, this.#told];
    [this.#state, this.#told] = [state, { isConnected, ended }];
    if (ended && ended !== told.ended) announce(words.spokenHeading(ended));
    else if (isConnected !== told.isConnected)
      announce(isConnected ? t("Reconnected.") : t("Connection lost. Reconnecting…"));
    if (state && state !== before) this.#tellOf(before, state, me, client.known);
    this.#tellOfSeat(client);
  }

  /** Why this tab has no seat is news only until the room moves on. @param {RoomClient} client */
  #tellOfSeat({ isInside, ended, seatNews, known: { state } }) {
    const now = isInside ? `${state?.game} ${state?.status}` : "";
    if (!isInside || this.#atEntry === "") this.#atEntry = now;
    else if (this.#atEntry !== now) this.#atEntry = null;
    const news = (ended || this.#atEntry !== null) && seatNews;
    if (setLine("seat-news", news) && news) announce(news);
  }

  /** @param {State | null} before @param {State} state @param {Mark | null} me @param {RoomClient["known"]} known */
  #tellOf(before, state, me, { ticket, serviceTime }) {
    const tune = before && ticket && tuneFor(before, state, me);
    if (tune) sound(tune);
    if (state.match && before && words.namesIn(before) !== words.namesIn(state)) forgetAnnouncements();
    if (before?.room !== state.room) {
      // On a tournament's page the address stays the tournament's.
      if (here()[0] === "r") history.replaceState(null, "", `r/${state.room}`);
      const heading = words.spokenHeading(words.status(state, me));
      announce(sentences(words.cause(state, me), heading, words.ownMark(me)));
      setLine("note", null);
    } else if (before.version !== state.version || before.board !== state.board) {
      const spoken = words.spoken(before, state, me, serviceTime);
      // If a reaction took a note away, the controls under it would move.
      if (!spoken && before.reaction?.number !== state.reaction?.number) return;
      announce(spoken);
      setLine("note", sentences(...words.notes(before, state, me)));
      // That a request failed stays true, and may not have been seen yet. It goes with the person's next press.
      withdrawComplaint("");
      // A new game, or the first, needs its board in view.
      if (state.turn && !before.turn) scrollTo(0, 0);
    }
  }
}
