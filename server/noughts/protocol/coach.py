"""The frames that carry the coach's answers. They need no room and no store."""

from dataclasses import asdict

from noughts.game import practice
from noughts.game.analysis import Analysis
from noughts.game.review import Review

Frame = dict[str, object]


def analysis_frame(analysis: Analysis) -> Frame:
    return {"type": "analysis", **asdict(analysis)}


def review_frame(review: Review) -> Frame:
    return {"type": "review", **asdict(review)}


def task_frame(task: practice.Task) -> Frame:
    return {"type": "task", "task": asdict(task), "rules": practice.RULES, "topics": practice.TOPICS}


def verdict_frame(verdict: practice.Verdict) -> Frame:
    return {"type": "verdict", **asdict(verdict)}
