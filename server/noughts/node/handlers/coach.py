"""Answers the questions that need no room: analysis, review, practice and QR codes."""

from random import Random

from noughts.game import practice
from noughts.game.analysis import analyze
from noughts.game.board import Impossible
from noughts.game.notation import Unreadable
from noughts.node import qr
from noughts.node.core.peer import Peer
from noughts.protocol import coach, requests
from noughts.protocol.errors import Code, Refused
from noughts.protocol.replies import QrCode
from noughts.words import Say, words_of


class Coach:
    def __init__(self, rng: Random) -> None:
        self._rng = rng

    def answer(self, peer: Peer, question: requests.Question) -> None:
        peer.reply(answer(question, self._rng, peer.language.say))

    def draw_qr_code(self, peer: Peer, request: requests.DrawQrCode) -> None:
        peer.reply(QrCode(qr.rows(request.text)))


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
