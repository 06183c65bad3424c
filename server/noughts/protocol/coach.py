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

Frame = dict[str, object]


def analysis_frame(analysis: Analysis, moves: Sequence[Cell] | None) -> Frame:
    return {"type": "analysis", **to_builtins(analysis), "moves": moves or []}


def review_frame(game: Game) -> Frame:
    reviewed = review(game.moves, game.first, game.given, game.result)
    link = replace(game, result=reviewed.result).link
    return {"type": "review", **to_builtins(reviewed), "players": game.players, "link": link}


def task_frame(task: Task) -> Frame:
    return {"type": "task", "task": to_builtins(task), "rules": practice.RULES, "topics": practice.TOPICS}


def verdict_frame(verdict: Verdict) -> Frame:
    return {"type": "verdict", **to_builtins(verdict)}
