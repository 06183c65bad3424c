// The analysis board. The position lives in the URL, and the server judges it.
import { complain, onClick, showOutages, withdrawComplaint } from "./actions.js";
import { Board, EMPTY, heldAt, listLabels, withMark } from "./board.js";
import { announce, byId, setText, showPage } from "./dom.js";
import { OTHER } from "./place.js";
import { goToRoom } from "./room.js";
import { codeOf } from "./socket.js";
import { onLines } from "./words.js";

/** @typedef {{text: string, first: Mark}} Position */

/** @param {string} text @param {Mark} mark */
const count = (text, mark) => text.split(mark).length - 1;

/** @param {Analysis} analysis */
function standing({ turn, result }) {
  if (!result) return `${turn} to move`;
  return result.winner ? `${result.winner} has won ${onLines(result.lines)}` : "Draw: the board is full";
}

/** @param {import("./client.js").Client} client */
export function solvePage(client) {
  showPage("solve", "Solver · noughts");
  showOutages(client);
  const [query, list] = [new URLSearchParams(location.search), byId("labels")];
  /** @type {Position[]} */
  const earlier = [];
  /** @type {Position} */
  let position = { text: EMPTY, first: query.get("first")?.toUpperCase() === "O" ? "O" : "X" };
  let over = false;

  /** @param {Position} next @param {string} said @param {string} written The board as a link has it, for the server to read. */
  async function show(next, said = "", written = next.text) {
    position = next;
    over = false;
    const isWanted = () => position === next && list.isConnected;
    // What was said of the last position is false of this one.
    draw("Solver", null);
    withdrawComplaint();
    try {
      const analysis = await client.query({ type: "analyze", board: written, first: next.first }, isWanted);
      if (!isWanted()) return;
      [next.text, over] = [analysis.board, Boolean(analysis.result)];
      draw(standing(analysis), analysis);
      announce(`${said} ${standing(analysis)}.`.trim());
    } catch (error) {
      if (!isWanted()) return;
      draw(codeOf(error) === "impossible_board" ? "This board cannot happen" : "Solver", null);
      announce(said);
      complain(error, byId("board"));
    }
  }

  /** @param {string} status @param {Analysis | null} analysis */
  function draw(status, analysis) {
    const { text, first } = position;
    byId("first").setAttribute("aria-pressed", String(first === "O"));
    setText(byId("status"), status);
    board.show({ text, labels: analysis?.cells, lines: analysis?.result?.lines });
    listLabels(list, analysis?.cells ?? {});
    // A link that ends in a dot loses it in most chat apps.
    if (analysis || earlier.length) history.replaceState(null, "", `/solve?board=${text.replaceAll(".", "-")}&first=${first}`);
  }

  /** @param {Partial<Position>} changes @param {string} [said] */
  function change(changes, said) {
    earlier.push(position);
    show({ ...position, ...changes }, said);
  }

  const board = new Board(byId("board"), (cell, button) => {
    const { text, first } = position;
    const [held, due] = [heldAt(text, cell), count(text, first) <= count(text, OTHER[first]) ? first : OTHER[first]];
    if (held !== ".") change({ text: withMark(text, cell, ".") }, `Took ${held} off ${cell}.`);
    else if (over) complain(new Error("The game is over. Take a mark off, undo or reset."), button);
    else change({ text: withMark(text, cell, due) }, `${due} on ${cell}.`);
  });

  onClick({
    undo: () => void show({ ...(earlier.pop() ?? position) }, "Undone."),
    reset: () => change({ text: EMPTY }, "The board is empty."),
    first: () => change({ first: OTHER[position.first] }),
    play: () => client.start({ type: "create", bot: "perfect" }).then(() => goToRoom(client)),
  });

  const written = query.get("board") ?? EMPTY;
  // This page's own links are drawn at once, even if their board cannot happen.
  show(/^[XO.-]{9}$/.test(written) ? { ...position, text: written.replaceAll("-", ".") } : position, "", written);
}
