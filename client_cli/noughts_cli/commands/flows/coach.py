"""The commands that need no server: solve, review and practice. Their screens may close with a game to play next."""

import asyncio
import json
import sys
from random import Random

from noughts.game.analysis import analyze
from noughts.game.board import replay
from noughts.game.diagrams import read_board
from noughts.game.notation import read_cell
from noughts.game.review import review as review_of
from noughts.protocol import coach
from noughts.protocol.games import Game, read_game
from noughts_cli.errors import Problem
from noughts_cli.present.coach import drawing
from noughts_cli.present.coach.starts import NextGame, Start, possible_board, read_first
from noughts_cli.present.output import say

_MOST_TYPED = 1_000_000


def _typed(text: str) -> str:
    if text == "-" and len(text := sys.stdin.read(_MOST_TYPED + 1)) > _MOST_TYPED:
        raise Problem("The standard input is far too long for a game or a board, or has no end.", 2)
    return text


def solve(
    moves: list[str], board: str | None, first: str | None, why: str | None, as_json: bool, full_screen: bool
) -> NextGame | None:
    starter = read_first(first) or "X"
    if moves and board is not None:
        raise Problem("Give either moves or --board, not both. Put quotes around a board that has blanks in it.", 2)
    if full_screen and not (moves or board is not None or why or as_json):
        from noughts_cli.screens.analysis import AnalysisScreen
        from noughts_cli.screens.app import show

        return asyncio.run(show(AnalysisScreen(starter)))
    game = _game(moves, first)
    if board is None:
        position, start = replay(game.moves, game.first)[-1], Start(game.moves, game.first)
    else:
        position = possible_board(read_board(_typed(board)), starter)
        start = Start.at(position)
    analysis = analyze(position)
    if as_json:
        print(json.dumps(coach.analysis_frame(analysis, game.moves)))
        return None
    say(drawing.analysis(analysis) if why is None else drawing.label(analysis, read_cell(why)))
    if position.turn:
        say(f"\nTo play this position: {start.command} --bot perfect")
    return None


def _game(words: list[str], first: str | None) -> Game:
    text, starter = _typed(" ".join(words)), read_first(first) or "X"
    try:
        return read_game(text, starter)
    except ValueError as error:
        if _looks_like_a_board(text):
            raise Problem("That looks like a board, not moves. Give it to `noughts solve --board`.") from None
        raise Problem(str(error)) from None


def _looks_like_a_board(text: str) -> bool:
    try:
        # With no mark in it, 1 2 3 4 5 6 7 8 9 is a list of moves.
        return read_board(text) != "." * 9 or "5" not in text
    except ValueError:
        return set(text.lower()) <= set("xo0.-_/| \r\n") and len(text) >= 9


def review(moves: list[str], first: str | None, as_json: bool) -> None:
    game = _game(moves or ([] if sys.stdin.isatty() else ["-"]), first)
    if not (game.moves or game.result):
        raise Problem("Give the moves of a game, or its link in quotes, as in: noughts review c3 a3 b2 b3 a1", 2)
    if as_json:
        print(json.dumps(coach.review_frame(game)))
        return
    reviewed = review_of(game.moves, game.first, game.given, game.result)
    if game.players:
        say(" v ".join(f"{name} ({mark})" for mark, name in game.players.items()))
    say(drawing.review(reviewed))


def practice(topic: str | None, reset: bool, full_screen: bool) -> NextGame | None:
    from noughts_cli.present.coach.practice import PracticePresenter
    from noughts_cli.saved.files import home
    from noughts_cli.saved.progress import ProgressFile

    progress = ProgressFile(home())
    if reset:
        progress.clear()
        if progress.trouble:
            raise Problem(progress.trouble)
        print("Your progress is cleared.")
        if topic is None:
            return None
    presenter = PracticePresenter(progress, Random(), topic and topic.strip().lower())
    if full_screen:
        from noughts_cli.screens.app import show
        from noughts_cli.screens.practice import PracticeScreen

        return asyncio.run(show(PracticeScreen(presenter)))
    from noughts_cli.plain.practice import PlainPractice

    PlainPractice(presenter).run()
    return None
