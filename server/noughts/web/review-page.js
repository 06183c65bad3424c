// The page of a finished game. Its address holds the whole game, so it works for ever.
import { complain, onSubmit, showOutages } from "./actions.js";
import { Board } from "./board.js";
import { EMPTY } from "./cells.js";
import { byId, field, setText, showPage } from "./dom.js";
import { showReview } from "./review.js";
import { tryAgain } from "./room.js";
import { at } from "./site.js";
import { ending } from "./words.js";

/** @param {import("./client.js").Client} client */
export function reviewPage(client) {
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
    showReview(board, review, { retry: (start) => tryAgain(client, start) });
  }

  onSubmit("paste", () => open(field("pasted").value));
  if (location.search) open(location.search).catch((error) => complain(error, byId("board")));
}
