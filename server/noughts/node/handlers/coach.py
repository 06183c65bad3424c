"""Answers the questions that need no room: analysis, review and practice."""

from random import Random

from noughts.game import practice
from noughts.game.analysis import analyze
from noughts.game.board import Impossible
from noughts.game.notation import Unreadable
from noughts.protocol import coach, requests
from noughts.protocol.errors import Code, Refused
from noughts.words import Say, words_of


def answer(question: requests.Question, rng: Random, say: Say) -> coach.Frame:
    try:
        match question:
            case requests.Analyze():
                return coach.analysis_frame(analyze(question.reached()), question.moves, say)
            case requests.ReviewGame():
                return coach.review_frame(question.game, say)
            case requests.Practice(topic=topic, task=task):
                return coach.task_frame(practice.resume(task) if task else practice.begin(topic, rng), say)
            case requests.Answer():
                return coach.verdict_frame(practice.check(question.task, question.answer, rng), say)
    except Impossible as error:
        raise Refused(Code.IMPOSSIBLE_BOARD, words_of(error)) from None
    except Unreadable as error:
        raise Refused(Code.BAD_REQUEST, words_of(error)) from None
