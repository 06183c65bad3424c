"""The commands that need no server: solve, review and practice."""

import json
import sys
from random import Random

from noughts.game.analysis import analyze
from noughts.game.board import OTHER, Impossible, Mark, board_of, replay
from noughts.game.diagrams import read_board
from noughts.game.notation import Unreadable, quoted, read_cells
from noughts.game.practice import begin
from noughts.game.review import review as review_of
from noughts.protocol import coach
from noughts.protocol.games import Game
from noughts_cli import drawing
from noughts_cli.errors import Problem


def _mark(text: str) -> Mark:
    if text.strip().upper() not in ("X", "O", "0"):
        raise Unreadable(f"--first takes X or O, not {quoted(text)}.")
    return "X" if text.strip().upper() == "X" else "O"


def _typed(text: str) -> str:
    return sys.stdin.read() if text == "-" else text


def solve(moves: list[str], board: str | None, first: str, as_json: bool, full_screen: bool) -> None:
    starter = _mark(first)
    if moves and board is not None:
        raise Problem("Give either moves or --board, not both. Put quotes around a board that has blanks in it.", 2)
    if full_screen and not (moves or board is not None or as_json):
        from noughts_cli.screens.analysis import AnalysisScreen
        from noughts_cli.screens.app import NoughtsApp

        NoughtsApp(AnalysisScreen(starter)).run_alone()
        return
    cells = _moves(moves) if board is None else []
    if board is None:
        position = replay(cells, starter)[-1]
    else:
        text = read_board(_typed(board))
        try:
            position = board_of(text, starter)
        except Impossible as error:
            other_led = text.count(OTHER[starter]) == text.count(starter) + 1
            hint = f" If {OTHER[starter]} started, add --first {OTHER[starter]}." if other_led else ""
            raise Problem(f"That board cannot happen. {error}{hint}") from None
    analysis = analyze(position)
    if as_json:
        print(json.dumps(coach.analysis_frame(analysis, cells)))
    else:
        drawing.show(drawing.analysis(analysis))


def _moves(words: list[str]) -> list[str]:
    text = _typed(" ".join(words))
    try:
        return read_cells(text)
    except Unreadable:
        if _looks_like_a_board(text):
            raise Problem("That looks like a board, not moves. Give it to `noughts solve --board`.") from None
        raise


def _looks_like_a_board(text: str) -> bool:
    try:
        # With no mark in it, 1 2 3 4 5 6 7 8 9 is a list of moves.
        return read_board(text) != "." * 9 or "5" not in text
    except Unreadable:
        return set(text.lower()) <= set("xo0.-_/| \r\n") and len(text) >= 9


def review(moves: list[str], first: str, as_json: bool) -> None:
    cells = _moves(moves or ([] if sys.stdin.isatty() else ["-"]))
    if not cells:
        raise Problem("Give the moves of a game, as in: noughts review c3 a3 b2 b3 a1", 2)
    game = review_of(cells, _mark(first))
    if as_json:
        print(json.dumps(coach.review_frame(Game(tuple(cells), first=_mark(first)))))
    else:
        drawing.show(drawing.review(game))


def practice(topic: str, full_screen: bool) -> None:
    rng = Random()
    task = begin(topic.strip().lower(), rng)
    if full_screen:
        from noughts_cli.screens.app import NoughtsApp
        from noughts_cli.screens.practice import PracticeScreen

        NoughtsApp(PracticeScreen(task, rng)).run_alone()
    else:
        from noughts_cli.lines.practice import practise

        practise(task, rng)
