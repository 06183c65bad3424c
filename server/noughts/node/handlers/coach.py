"""Answers the questions that need no room: analysis, review and practice."""

from random import Random

from noughts.game import practice
from noughts.game.analysis import analyze
from noughts.game.board import Impossible
from noughts.game.notation import Unreadable
from noughts.protocol import coach, requests
from noughts.protocol.errors import Code, Refused


def answer(question: requests.Question, rng: Random) -> coach.Frame:
    try:
        match question:
            case requests.Analyze():
                return coach.analysis_frame(analyze(question.reached()), question.moves)
            case requests.ReviewGame():
                return coach.review_frame(question.game)
            case requests.Practice(topic=topic, task=task):
                return coach.task_frame(practice.resume(task) if task else practice.begin(topic, rng))
            case requests.Answer():
                return coach.verdict_frame(practice.check(question.task, question.answer, rng))
    except Impossible as error:
        raise Refused(Code.IMPOSSIBLE_BOARD, str(error)) from None
    except Unreadable as error:
        raise Refused(Code.BAD_REQUEST, str(error)) from None
