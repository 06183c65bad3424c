"""The frames that carry the coach's answers. They need no room and no store."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import to_builtins

from noughts.game import practice
from noughts.game.analysis import Analysis
from noughts.game.board import Cell
from noughts.game.review import review
from noughts.game.tasks import Task, Verdict
from noughts.protocol.games import Game
from noughts.words import Say

Frame = dict[str, object]


def analysis_frame(analysis: Analysis, moves: Sequence[Cell] | None, say: Say = str) -> Frame:
    return {"type": "analysis", **_fields(analysis, say), "moves": moves or []}


def review_frame(game: Game, say: Say = str) -> Frame:
    reviewed = review(game.moves, game.first, game.given, game.result)
    link = replace(game, result=reviewed.result).link
    return {"type": "review", **_fields(reviewed, say), "players": game.players, "link": link}


def task_frame(task: Task, say: Say = str) -> Frame:
    return {"type": "task", **_fields({"task": task, "rules": practice.RULES, "topics": practice.TOPICS}, say)}


def verdict_frame(verdict: Verdict, say: Say = str) -> Frame:
    return {"type": "verdict", **_fields(verdict, say)}


def _fields(answer: object, say: Say) -> Frame:
    # All that msgspec cannot write by itself is words.
    fields: Frame = to_builtins(answer, enc_hook=say)
    return fields
