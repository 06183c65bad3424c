// The page of a finished game. Its address holds the whole game, so it works for ever.

import { Board } from "../ui/board.js";
import { EMPTY } from "../ui/cells.js";
import { complain, onSubmit, showOutages } from "../ui/controls.js";
import { byId, field, setText, showPage } from "../ui/dom.js";
import { at } from "../ui/site.js";
import { ending } from "../ui/words.js";
import { showReview } from "./review.js";
import { tryAgain } from "./try-again.js";

/** @param {import("../net/room-client.js").RoomClient} client @param {PlayFrom} playFrom */
export function reviewPage(client, playFrom) {
  showPage("review", "Review · noughts");
  showOutages(client);
  const board = new Board(byId("board"), () => {});
  board.show({ text: EMPTY, inert: true });

  /** @param {string} moves A list of them, or a link. */
  async function open(moves) {
    const review = await client.query({ type: "review", moves });
    history.replaceState(null, "", at(review.link ?? "/review"));
    setText(byId("status"), ending(review));
    document.title = `${ending(review)} · noughts`;
    field("pasted").value = review.moves.map(({ cell }) => cell).join(" ");
    showReview(board, review, { retry: (start) => tryAgain(playFrom, start) });
  }

  onSubmit("paste", () => open(field("pasted").value));
  if (location.search) open(location.search).catch((error) => complain(error, byId("board")));
}
