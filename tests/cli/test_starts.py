"""Positions to play from, in the Python client and as the terminal reads and writes them."""

import json
import shlex

import pytest

from noughts_cli import Client, Refused
from noughts_cli.commands.flows.coach import solve
from noughts_cli.errors import Problem
from noughts_cli.present.coach.starts import Start, read_start


@pytest.mark.parametrize(
    "start", [{"moves": ["b2"]}, {"board": "....O....", "first": "O"}, ["b2"], ("b2",), "1. B2", ".../.X./..."]
)
async def test_a_room_starts_from_a_position_in_any_form(server, start):
    async with Client(server.address) as client:
        state = await client.create(start=start)
        assert (state.moves, state.given, client.mark) == (("b2",), 1, "O")


async def test_a_room_lists_its_finished_games(server):
    async with Client(server.address) as client:
        with pytest.raises(Refused):
            await client.list_games()
        await client.create(name="Ann", bot="perfect", start="a1 a2 b1 b2")
        assert await client.list_games() == []
        await client.move("c1")
        [game] = await client.list_games()
        assert (game.game, game.given, game.result.winner, game.players["X"]) == (1, 4, "X", "Ann")


@pytest.mark.parametrize("start", [Start(("c3", "a3")), Start(("b2",), "O")])
def test_a_starts_command_reads_back_as_the_start(start):
    words = shlex.split(start.command)
    options = dict(zip(words[2::2], words[3::2], strict=True))
    assert read_start(options["--from"], options.get("--first")) == start


def test_a_link_says_who_started_and_a_finished_position_is_no_start():
    assert read_start("http://host/solve?board=----O----&first=O", None) == Start(("b2",), "O")
    with pytest.raises(Problem, match="over in that position"):
        read_start("XXX/OO./...", None)


@pytest.mark.parametrize("text", ["O b2 X a1", "/review?moves=b2a1&first=O"])
def test_what_is_written_wins_over_the_option(text, capsys):
    assert read_start(text, "X") == Start(("b2", "a1"), "O")
    solve(full_screen=False, moves=[text], first="X", as_json=True)
    assert json.loads(capsys.readouterr().out)["board"] == "....O.X.."
    with pytest.raises(ValueError, match="--first takes X or O"):
        read_start(text, "Z")
