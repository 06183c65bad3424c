// The analysis board. The position lives in the URL, and the server judges it.
import { Board, CELLS, EMPTY, listLabels } from "./board.js";
import { announce, byId, complain, onClick, setLine, setText, showPage } from "./dom.js";
import { startRoom } from "./room.js";
import { OTHER, onLines } from "./words.js";

const count = (text, mark) => text.split(mark).length - 1;

function standing({ turn, result }) {
  if (turn) return `${turn} to move`;
  return result.winner ? `${result.winner} has won ${onLines(result.lines)}` : "Draw: the board is full";
}

export function solvePage(link) {
  showPage("solve", "Solver · noughts");
  const query = new URLSearchParams(location.search);
  const positions = [];
  let over = false;

  async function show(said = "") {
    const position = positions.at(-1);
    const { text, first } = position;
    // A link that ends in a dot loses it in most chat apps.
    history.replaceState(null, "", `/solve?board=${text.replaceAll(".", "-")}&first=${first}`);
    byId("first").setAttribute("aria-pressed", first === "O");
    board.show({ text });
    over = false;
    const reply = await link.query({ type: "analyze", board: text, first }).catch((error) => error);
    if (position !== positions.at(-1) || !byId("labels")) return;
    const failed = reply instanceof Error;
    const status = failed ? (reply.code === "impossible_board" ? "This board cannot happen" : "Solver") : standing(reply);
    over = Boolean(reply.result);
    setText(byId("status"), status);
    setLine("problem", failed ? reply.message : null);
    announce(`${said} ${status}. ${failed ? reply.message : ""}`.trim());
    board.show({ text, labels: reply.cells, lines: reply.result?.lines });
    listLabels(byId("labels"), reply.cells ?? {});
  }

  function change(changes, said) {
    positions.push({ ...positions.at(-1), ...changes });
    return show(said);
  }

  const board = new Board(byId("board"), (cell) => {
    const { text, first } = positions.at(-1);
    const index = CELLS.indexOf(cell);
    const put = (mark) => ({ text: text.slice(0, index) + mark + text.slice(index + 1) });
    const due = count(text, first) <= count(text, OTHER[first]) ? first : OTHER[first];
    if (text[index] !== ".") change(put("."), `Took ${text[index]} off ${cell}.`);
    else if (over) complain(new Error("The game is over. Take a mark off, undo or reset."));
    else change(put(due), `${due} on ${cell}.`);
  });

  onClick({
    undo() {
      if (positions.length > 1) positions.pop();
      show("Undone.");
    },
    reset: () => void change({ text: EMPTY }, "The board is empty."),
    first: () => void change({ first: OTHER[positions.at(-1).first] }),
    play: () => startRoom(link, { type: "create", bot: "perfect" }),
  });

  const text = (query.get("board") ?? EMPTY).toUpperCase().replace(/[-_]/g, ".").replaceAll("0", "O").replace(/[/|]/g, "");
  const readable = /^[XO.]{9}$/.test(text);
  change({ text: readable ? text : EMPTY, first: query.get("first")?.toUpperCase() === "O" ? "O" : "X" }).then(() => {
    if (!readable) complain(new Error("The link's board is not nine cells of X, O and -, so this one starts empty."));
  });
}
