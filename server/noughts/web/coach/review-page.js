// The page of a finished game. Its address holds the whole game, so it works for ever.

import { t } from "../language.js";
import { EMPTY } from "../net/notation.js";
import { Board } from "../ui/board.js";
import { complain, onSubmit, showOutages } from "../ui/controls.js";
import { byId, field, part, setText, setTitle, showPage } from "../ui/dom.js";
import { at } from "../ui/site.js";
import { ending } from "../ui/words.js";
import { showReview } from "./review.js";
import { tryAgain } from "./try-again.js";

/** @param {import("../net/room-client.js").RoomClient} client @param {PlayFrom} playFrom */
export function reviewPage(client, playFrom) {
  // Translators: going through a finished game, move by move. It is both a heading and a button.
  showPage("review", t("Review"));
  showOutages();
  const board = new Board();
  board.show({ text: EMPTY, inert: true });

  /** With no game, the page is only the box for one. @param {boolean} hasGame */
  function layOut(hasGame) {
    part(document.body, "coach").classList.toggle("no-game", !hasGame);
    byId("another").toggleAttribute("open", !hasGame);
  }

  /** @param {string} moves A list of them, or a link. @param {number} [ply] */
  async function open(moves, ply) {
    const review = await client.query({ type: "review", moves });
    history.replaceState(null, "", at(review.link));
    setText("status", ending(review));
    setTitle(`${ending(review)} · noughts`);
    field("pasted").value = "";
    layOut(true);
    showReview(board, review, {
      retry: (start) => tryAgain(playFrom, start),
      ply,
      onHeading: (instead) => setText("status", instead ?? ending(review)),
      // A reload, or Back from another try, returns to the same move.
      onMove: (shown) => history.replaceState({ ply: shown }, ""),
    });
  }

  onSubmit("paste", () => open(field("pasted").value));
  layOut(Boolean(location.search));
  if (!location.search) return;
  open(location.search, history.state?.ply).catch((error) => {
    layOut(false);
    complain(error, byId("board"));
  });
}
