"""No sentence of the coach is over 20 words, with its blanks filled."""

import re
from random import Random

from msgspec import to_builtins

from noughts.game import practice
from noughts.game.analysis import Result, analyze
from noughts.game.board import LINES, upright
from noughts.game.puzzles import positions, theme_of
from noughts.game.review import review
from noughts.game.solver import outlook
from noughts.game.starts import moves_to
from noughts_cli.plain.practice import HELP
from scripts.messages import source

BOARDS = [board for marks in range(9) for board in positions(marks) if board.turn]
# A turned or mirrored board has sentences of the same lengths.
UNLIKE = {upright(board.text): board for board in BOARDS}.values()
ENDINGS = [None, Result(None, "agreement"), Result("X", "resignation"), Result("O", "timeout")]


def too_long(texts):
    return {each for text in texts for each in re.split(r"(?<=[.!?]) ", text) if len(each.split()) > 20}


def words_in(answers):
    found = set()
    to_builtins(list(answers), enc_hook=found.add)
    assert len(found) > 100
    return found


def test_of_any_move():
    labels = [label for board in BOARDS for label in analyze(board).cells.values()]
    assert len(labels) == 16_167
    assert not too_long({text for it in labels for text in (it["why"], *(idea.text for idea in it["ideas"]))})


def test_of_a_review_that_ends_with_any_move():
    games = [(*moves_to(board), cell) for board in UNLIKE for cell in board.legal_moves()]
    reviews = [review(game, ending=ending) for game in games for ending in ENDINGS]
    assert not too_long(words_in((each.summary, each.moves[-1].verdict) for each in reviews))


def test_of_any_exercise_or_puzzle():
    rng, asked = Random(0), []
    asked += [("lines:", " ".join(sum(LINES[:count], ()))) for count in range(1, 9)]
    for topic in ("win-first", "must-block"):
        asked += [(f"{topic}:{stage}", cells) for stage in "XO" for cells in ("none", "c1", "c2", "a3 b3 c3 b1 c1")]
        asked += [(f"{topic}:move", cell) for cell in ("a3", "c1", "c2")]
    for board in UNLIKE:
        topics = ["mistake"] * (outlook(board) != "loss") + ["mixed"] * bool(theme_of(board))
        ids = [f"{topic}:{board.text}" for topic in topics] + [f"hold:{','.join(moves_to(board))}"] * (
            board.turn == "O"
        )
        asked += [(task, cell) for task in ids for cell in board.legal_moves()]
    verdicts = [(practice.resume(task), practice.check(task, answer, rng)) for task, answer in asked]
    assert not too_long(words_in((task, each.message, each.task) for task, each in verdicts))


def test_of_any_message_in_the_coachs_source():
    """This takes in the refusals, and the pages' own words."""
    own = [it for it in source.template(source.PACKAGE)[0] if re.search("game/|web/coach/", str(it.locations))]
    assert len(own) > 200
    assert not too_long([HELP, *(it.id[-1] if it.pluralizable else it.id for it in own)])
