// The analysis board. The position lives in the address, and the server judges it.
import { t } from "../language.js";
import { afterMoves, dueOn, EMPTY, heldAt, OTHER, withMark } from "../net/notation.js";
import { codeOf } from "../net/socket.js";
import { Board } from "../ui/board.js";
import { client, tournament } from "../ui/clients.js";
import { complain, onClick, onSubmit, showOutages, withdrawComplaint } from "../ui/controls.js";
import { announce, byId, field, keepingFocus, showPage } from "../ui/dom.js";
import { wireHints } from "./hints.js";

/** @typedef {{board: string, first: Mark}} Position */

/** @param {AnalysisFrame} analysis */
function headingOf({ turn, result }) {
  if (!result) return t("{mark} to move", { mark: turn ?? "" });
  return result.winner ? t("{mark} has won", { mark: result.winner }) : t("Draw: the board is full");
}

/** The positions of a list of moves, or the one of a board. @param {AnalysisFrame} analysis @returns {Position[]} */
const pathTo = ({ board, first, moves }) => [
  ...moves.map((_, ply) => ({ board: afterMoves(moves.slice(0, ply), first), first })),
  { board, first },
];

/** @param {PlayFrom} playFrom */
export function solvePage(playFrom) {
  showPage("solve", t("Solver"));
  showOutages();
  const reasons = byId("reasons");
  /**
   * What Undo goes back through, and last the position on show. The browser's history keeps it over a reload.
   * @type {Position[]}
   */
  let path = [{ board: EMPTY, first: "X" }];
  let isOver = false;
  const hosted = tournament.saved.all().find((each) => each.host && !each.isOver);
  const position = () => path[path.length - 1];

  /** @param {Position[]} next @param {string} said */
  async function show(next, said = "") {
    path = next;
    const [isWanted, { board: text, first }] = [() => path === next && reasons.isConnected, position()];
    // A link that ends in a dot loses it in most chat apps.
    history.replaceState(path, "", `solve?board=${text.replaceAll(".", "-")}&first=${first}`);
    // What was said of the last position is false of this one.
    draw(t("Thinking…"), null, true);
    withdrawComplaint();
    try {
      const analysis = await client.query({ type: "analyze", board: text, first }, isWanted);
      if (!isWanted()) return;
      draw(headingOf(analysis), analysis, Boolean(analysis.turn));
      announce(said);
      announce(headingOf(analysis));
    } catch (error) {
      if (!isWanted()) return;
      const impossible = codeOf(error) === "impossible_board";
      draw(impossible ? t("This board cannot happen") : t("Solver"), null, !impossible);
      announce(said);
      complain(error, byId("board"));
    }
  }

  /** @param {string} status @param {AnalysisFrame | null} analysis @param {boolean} playable */
  function draw(status, analysis, playable) {
    isOver = Boolean(analysis?.result);
    // The reasons keep their room until the answer comes, or Undo would jump from under a finger.
    const kept = playable && !analysis ? reasons.offsetHeight : 0;
    keepingFocus(() => {
      byId("first").setAttribute("aria-pressed", String(position().first === "O"));
      field("undo").disabled = path.length < 2;
      byId("play-from").hidden = !playable;
      byId("use-start").hidden = !(hosted && analysis?.turn);
      drawBoard({ text: position().board, result: analysis?.result }, analysis, status);
    });
    Object.assign(reasons.style, { height: kept ? `${kept}px` : "", visibility: kept ? "hidden" : "" });
    if (kept) reasons.hidden = false;
  }

  /** @param {Partial<Position>} changes @param {string} [said] */
  const change = (changes, said) => void show([...path, { ...position(), ...changes }], said);

  /** Shows a position that a person wrote, which only the server can read. @param {string} written @param {Position[]} earlier */
  async function load(written, earlier) {
    const before = path;
    const analysis = await client.query({ type: "analyze", position: written, first: position().first });
    if (path === before && reasons.isConnected) show([...earlier, ...pathTo(analysis)]);
  }

  const board = new Board((cell, button) => {
    const { board: text, first } = position();
    const [held, due] = [heldAt(text, cell), dueOn(text, first)];
    if (held !== ".") change({ board: withMark(text, cell, ".") }, t("Took {mark} off {cell}.", { mark: held, cell }));
    else if (isOver) complain(new Error(t("The game is over. Take a mark off, undo or reset.")), button);
    // Translators: read out when a mark is put on the board, as in "X on b2."
    else change({ board: withMark(text, cell, due) }, t("{mark} on {cell}.", { mark: due, cell }));
  });

  const drawBoard = wireHints(reasons, board);

  onClick({
    undo: () => void show(path.slice(0, -1), t("Undone.")),
    reset: () => change({ board: EMPTY }, t("The board is empty.")),
    first: () => change({ first: OTHER[position().first] }),
    "play-perfect": () => playFrom(position(), "perfect"),
    "play-easy": () => playFrom(position(), "easy"),
    "play-friend": () => playFrom(position()),
    "use-start"() {
      if (!hosted) return;
      tournament.saved.update(hosted.code, { start: { ...position(), topic: "own" } });
      location.assign(`t/${hosted.code}`);
    },
  });
  onSubmit("paste", () => load(field("pasted").value, path).then(() => scrollTo(0, 0)));

  const query = new URLSearchParams(location.search);
  const [written, first] = [query.get("board"), query.get("first")?.toUpperCase() === "O" ? OTHER.X : OTHER.O];
  if (Array.isArray(history.state)) {
    show(history.state);
  } else if (!query.has("moves") && /^[XO.-]{9}$/.test(written ?? EMPTY)) {
    // This page's own links are drawn even if their board cannot happen.
    show([{ board: (written ?? EMPTY).replaceAll("-", "."), first }]);
  } else {
    draw(t("Solver"), null, false);
    load(location.search, []).catch((error) => show(path).then(() => complain(error, byId("board"))));
  }
}
