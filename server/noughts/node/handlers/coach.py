"""Answers the questions that need no room: analysis, review and practice."""

from random import Random

from noughts.game import practice
from noughts.game.analysis import analyze
from noughts.game.board import Impossible, board_of, replay
from noughts.game.notation import Unreadable
from noughts.game.review import review
from noughts.protocol import coach, requests
from noughts.protocol.errors import Code, Refused


def answer(question: requests.Question, rng: Random) -> coach.Frame:
    try:
        match question:
            case requests.Analyze(board=text, moves=moves, first=first):
                board = board_of(text, first) if text else replay(moves or [], first)[-1]
                return coach.analysis_frame(analyze(board))
            case requests.ReviewGame():
                return coach.review_frame(review(question.moves, question.first))
            case requests.Practice():
                return coach.task_frame(practice.begin(question.topic, rng))
            case requests.Answer():
                return coach.verdict_frame(practice.check(question.task, question.answer, rng))
    except Impossible as error:
        raise Refused(Code.IMPOSSIBLE_BOARD, str(error)) from None
    except Unreadable as error:
        raise Refused(Code.BAD_REQUEST, str(error)) from None
