"""`import noughts`: the board, the solver and a server inside a program."""

import asyncio
import copy
import gc
import logging
import pickle
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path
from random import Random

import pytest
import uvloop

import noughts
from noughts import Board
from noughts_cli import Admin, Client
from tests.harness import plain_game as plain


def test_play_reaches_each_of_the_5478_positions_as_one_object():
    seen, waiting = {Board()}, [(Board(), ())]
    while waiting:
        board, moves = waiting.pop()
        assert (board.text, board.winner) == (plain.after(moves), plain.winner(board.text))
        assert (board.turn is None, Board.parse(board.text)) == (not plain.legal(board.text), board)
        for cell in board.empty_cells if board.turn else ():
            if board.play(cell) not in seen:
                seen.add(board.play(cell))
                waiting.append((board.play(cell), (*moves, cell)))
    assert len(seen) == 5478


def test_a_board_is_frozen_survives_copying_and_reads_as_people_type():
    board = Board().play(" B2 ")
    assert {board, pickle.loads(pickle.dumps(board)), copy.deepcopy(board), Board.parse("b2")} == {
        Board.parse("... .x. ...")
    }
    with pytest.raises(AttributeError):
        board.turn = "X"


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: Board().play("b2").play("b2"), "already"),
        (lambda: Board().play("d4"), "d4"),
        (lambda: Board().play(4.5), "4.5"),
        (lambda: Board.parse("XXXXX...."), "X has 5"),
        (lambda: Board.parse(None), "text"),
        (lambda: noughts.choose("XXXOO...."), "over"),
        (lambda: noughts.choose(Board(), "hard"), "perfect or easy"),
        (lambda: noughts.review(["b2", "b2"]), "already"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(call, words):
    with pytest.raises(ValueError, match=words):
        call()


async def test_the_solver_gives_what_the_client_gives():
    noughts.analyze("XX.OO....").cells.clear()
    assert noughts.choose("XX.OO....") == "c3"
    assert len({noughts.choose(Board(), rng=Random(1)) for _ in range(9)}) == 1
    async with noughts.serve() as server, Client(server.url) as client:
        assert noughts.analyze("XX.OO....") == await client.analyze(board="XX.OO....")
        assert noughts.review("c3 a3 b2 b3 a1") == await client.review(["c3", "a3", "b2", "b3", "a1"])


@pytest.mark.slow
def test_the_library_loads_no_server_redis_or_terminal():
    script = "import sys, noughts; noughts.review('b2'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = ("noughts.node", "noughts.store", "noughts_cli", "redis", "textual", "pydantic", "asyncio", "websockets")
    assert [each for each in loaded if each.startswith(heavy)] == []


@pytest.mark.parametrize("new_loop", [asyncio.new_event_loop, uvloop.new_event_loop])
def test_servers_run_side_by_side_in_another_thread_and_leave_nothing_behind(new_loop, tmp_path, caplog):
    def process():
        return signal.getsignal(signal.SIGINT), gc.get_threshold(), gc.get_freeze_count(), [*logging.root.handlers]

    def held():
        return len([*Path("/proc/self/fd").iterdir()]), threading.active_count(), len(asyncio.all_tasks())

    async def play():
        token = "a token that is long enough"
        async with noughts.serve() as one, noughts.serve(data=tmp_path, admin_token=token, no_strangers=True) as two:
            with pytest.raises(OSError, match="in use"):
                await noughts.serve(port=one.port).__aenter__()
            client, silent = Client(one.url), socket.create_connection(("127.0.0.1", two.port))
            await client.create(bot="easy", clock=60)
            async with Admin(two.url, token) as admin:
                await admin.arrange(["Ann", "Bo"])
                following = asyncio.ensure_future(anext(admin.results(follow=True)))
                await client.move("b2")
                following.cancel()
        silent.close()
        await client.close()

    async def main():
        await play()
        before = held()
        await play()
        outcomes.append(held() == before)

    def run():
        with asyncio.Runner(loop_factory=new_loop) as runner:
            runner.run(main())

    outcomes, before = [], process()
    with caplog.at_level(logging.INFO, "noughts"):
        (thread := threading.Thread(target=run)).start()
        thread.join()
    assert (outcomes, process(), '"event":"create"' in caplog.text, "ERROR" in caplog.text) == (
        [True],
        before,
        True,
        False,
    )


@pytest.mark.parametrize(
    ("options", "error"),
    [({"admin_token": "short"}, ValueError), ({"grace": 0}, ValueError), ({"no_stranger": True}, TypeError)],
)
async def test_a_bad_option_is_refused(options, error):
    with pytest.raises(error):
        await noughts.serve(**options).__aenter__()
