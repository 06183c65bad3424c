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
from noughts.words import words_of


def draw_qr_code(peer: Peer, request: requests.DrawQrCode) -> None:
    peer.reply(QrCode(qr.rows(request.text)))


def answer(rng: Random, peer: Peer, question: requests.Question) -> None:
    say = peer.language.say
    try:
        match question:
            case requests.Analyze():
                peer.reply(coach.analysis_frame(analyze(question.reached()), question.moves, say))
            case requests.ReviewGame():
                peer.reply(coach.review_frame(question.game, say))
            case requests.Practice(topic=topic, task=task):
                peer.reply(coach.task_frame(practice.resume(task) if task else practice.begin(topic, rng), say))
            case requests.Answer():
                peer.reply(coach.verdict_frame(practice.check(question.task, question.answer, rng), say))
    except Impossible as error:
        raise Refused(Code.IMPOSSIBLE_BOARD, words_of(error)) from None
    except Unreadable as error:
        raise Refused(Code.BAD_REQUEST, words_of(error)) from None
