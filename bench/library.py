"""Times `import noughts` and what it gives, with OpenSpiel's tic-tac-toe beside `Board`, and an app reading results."""

import asyncio
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter

import pyspiel

import noughts
from noughts.store.base import RESULT, RESULTS_KEPT_FOR_MS, Stored, Write
from noughts.store.redis import RedisStore
from noughts.store.redis_address import RedisAddress
from noughts.store.sqlite import SqliteStore
from noughts_cli import Admin, Client
from tests.harness.lab import Lab

GAMES, RESULTS, RUNS, TOKEN = 50_000, 100_000, 5, "only for this benchmark"
IMPORT = "from time import perf_counter as now; t = now(); from noughts import Board, analyze; print(now() - t)"


def seconds(work):
    started = perf_counter()
    work()
    return perf_counter() - started


def on_a_board():
    choice = Random(0).choice
    for _ in range(GAMES):
        board = noughts.Board()
        while board.turn:
            board = board.play(choice(board.empty_cells))


def on_open_spiel():
    choice, game = Random(0).choice, pyspiel.load_game("tic_tac_toe")
    for _ in range(GAMES):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(choice(state.legal_actions()))


def unfinished_boards():
    found, latest = [], {noughts.Board()}
    while latest:
        found += latest
        latest = {after for board in latest for cell in board.empty_cells if (after := board.play(cell)).turn}
    return found


async def start_ms():
    started = perf_counter()
    async with noughts.serve():
        return (perf_counter() - started) * 1000


async def seconds_to_read_results(store, options):
    """One real result is stored again and again, under earlier numbers."""
    serving = noughts.serve(admin_token=TOKEN, **options)
    async with serving as server, Admin(server.url, TOKEN) as admin, Client(server.url) as client:
        await client.resume((await admin.arrange(["Ann", "Bo"])).players[0].link)
        await client.resign()
    await store.connect(None)
    last, records = await store.results(0, 1)
    copy = Stored(records[last].stamp, records[last].data, RESULTS_KEPT_FOR_MS)
    for first in range(1, RESULTS, 1000):
        await store.commit(
            "", [Write(f"{RESULT}{last - n:016}", None, copy) for n in range(first, min(first + 1000, RESULTS))]
        )
    await store.close()
    async with noughts.serve(admin_token=TOKEN, **options) as server, Admin(server.url, TOKEN) as admin:
        started = perf_counter()
        assert len([each.cursor async for each in admin.results()]) == RESULTS
        return perf_counter() - started


async def main(folder):
    pairs = [(GAMES / seconds(on_a_board), GAMES / seconds(on_open_spiel)) for _ in range(RUNS)]
    boards, ratios = unfinished_boards(), sorted(ours / theirs for ours, theirs in pairs)
    figures = {
        "import, ms": median(float(subprocess.check_output([sys.executable, "-c", IMPORT])) for _ in range(RUNS))
        * 1000,
        "random games a second, Board": median(ours for ours, _ in pairs),
        "random games a second, OpenSpiel": median(theirs for _, theirs in pairs),
        "their ratio, least": ratios[0],
        "their ratio, median": median(ratios),
        "their ratio, most": ratios[-1],
    }
    for function in (noughts.choose, noughts.analyze):
        for when in ("first", "again"):
            took = seconds(lambda function=function: list(map(function, boards)))
            figures[f"{function.__name__}, {when}, µs"] = took / len(boards) * 1e6
    figures["serve, first, ms"] = await start_ms()
    figures["serve, again, ms"] = median([await start_ms() for _ in range(RUNS)])
    lab = Lab(folder)
    try:
        url, data = (await lab.redis()).url, lab.place()
        stores = SqliteStore(data, asyncio.create_task), RedisStore(RedisAddress(url), asyncio.create_task)
        figures["results, embedded, s"] = await seconds_to_read_results(stores[0], {"data": data})
        figures["results, Redis, s"] = await seconds_to_read_results(stores[1], {"redis": url})
    finally:
        await lab.close()
    print(json.dumps({name: round(each, 2) for name, each in figures.items()}, indent=2, ensure_ascii=False))


with tempfile.TemporaryDirectory() as scratch:
    asyncio.run(main(Path(scratch)))
