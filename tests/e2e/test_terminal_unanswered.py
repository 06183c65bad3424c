"""What the real command says of a request that is still waiting for its answer."""

import asyncio
import signal

import pytest

from tests.harness.processes import eventually
from tests.harness.terminal import terminal


async def test_line_mode_answers_and_quits_while_a_request_waits(lab, server):
    relay, o = await lab.relay(server.port), await lab.peer(server, "create", mark="O")
    async with terminal(lab.folder, "join", f"http://{relay.address}/r/{o.room}", "--plain") as (screen, process):
        await screen.shows("Your move (X).")
        relay.kill()
        await screen.shows("Reconnecting")
        await screen.answers(b"c3\ndraw\n", "Sending c3...")
        screen.type(b"?\nquit\n")
        assert await asyncio.to_thread(process.wait) == 0
        for words in ("show this list", "Your move c3 was not played.", "'draw' was not sent."):
            await screen.shows(words)


async def test_a_request_that_waits_in_a_closed_terminal_is_named_once_by_the_next(lab, server):
    relay, o = await lab.relay(server.port), await lab.peer(server, "create", mark="O")
    closed = await lab.command("join", o.room, "--server", relay.address)
    await closed.expect("Your move (X).")
    relay.cut_off = True
    closed.type("c3")
    await eventually(lambda: list(lab.folder.glob("state/noughts/waiting/*.json")))
    closed.process.kill()
    await closed.process.wait()
    relay.mend()
    for is_told in (True, False):
        command = await lab.command("resume")
        command.type("quit")
        assert (await command.finish(), "Your move c3 may not have been played." in command.output) == (0, is_told)


async def test_a_line_that_has_waited_accepts_no_terms_that_came_after_it(lab, server):
    relay, o = await lab.relay(server.port), await lab.peer(server, "create", mark="O")
    async with terminal(lab.folder, "join", f"http://{relay.address}/r/{o.room}", "--plain") as (screen, _):
        await screen.shows("Your move (X).")
        await o.do("resign")
        await o.do("rematch", terms={"clock": {"initial": 300}})
        await screen.shows("300 s each")
        relay.cut_off = True
        await screen.answers(b"name Ann\naccept\n", "Sending accept...")
        await o.do("rematch", terms={"clock": {"initial": 5}})
        relay.mend()
        await screen.shows("The offer has just changed")


@pytest.mark.parametrize(
    ("mode", "keys", "words"),
    [
        ([], b"ry", "You may not have resigned."),
        (["--plain"], b"resign\n", "You may not have resigned."),
        ([], b"b2", "Your move b2 may not have been played."),
    ],
)
async def test_a_request_that_is_unanswered_at_the_end_is_named(lab, server, mode, keys, words):
    relay, o = await lab.relay(server.port), await lab.peer(server, "create", mark="O")
    async with terminal(lab.folder, "join", f"http://{relay.address}/r/{o.room}", *mode) as (screen, process):
        await screen.shows("Your move (X).")
        relay.pipes[-1].lose_replies = True
        relay.hold(b"GET")
        screen.type(keys[:1])
        if keys == b"ry":
            await screen.shows("Resign this game?")
        screen.type(keys[1:])
        state = await o.until(lambda state: state["result"] or state["moves"])
        process.send_signal(signal.SIGINT) if mode else await screen.answers(b"q", words)
        await screen.shows("noughts resume")
        assert (b"You have not resigned" in screen.output) == (state["result"] is None)
