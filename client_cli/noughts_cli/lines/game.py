"""A room in line mode."""

import asyncio
import sys
from collections.abc import Awaitable, Callable

from noughts.game.analysis import analyze
from noughts.game.board import MARKS, OTHER, board_of
from noughts.game.notation import Unreadable, quoted, read_cell
from noughts.game.review import review
from noughts.protocol.errors import Code, Refused
from noughts.protocol.replies import State
from noughts_cli import drawing, words
from noughts_cli.drawing import show as say
from noughts_cli.errors import Unreachable
from noughts_cli.lines.keyboard import read_lines
from noughts_cli.visit import Visit

HELP = """\
b2            play a cell: a to c from the left, 1 to 3 from the bottom
draw          offer a draw
accept        accept a draw or a rematch
decline       decline it
resign        give up this game
bot perfect   seat a bot while you wait alone; or: bot easy
hint          label every cell; only against a bot
board         show the board and the clocks again
review        go through a finished game
rematch       offer another game
leave         give up your seat for good
help          show this list
quit          close the client; this does not resign"""


class LineGame:
    def __init__(self, visit: Visit) -> None:
        self._visit, self._client = visit, visit.client
        self._scripted = not sys.stdin.isatty()
        self._changed = asyncio.Event()
        client = visit.client
        self._commands: dict[str, Callable[[], Awaitable[object] | None]] = {
            "draw": client.offer_draw,
            "accept": lambda: client.rematch() if self._rematch_offered() else client.accept_draw(),
            "decline": lambda: client.decline_rematch() if self._rematch_offered() else client.decline_draw(),
            "resign": client.resign,
            "bot": client.add_bot,
            "bot perfect": client.add_bot,
            "bot easy": lambda: client.add_bot("easy"),
            "hint": self._hint,
            "board": self._show,
            "review": self._review,
            "rematch": client.rematch,
            "leave": visit.leave,
            "help": lambda: say(HELP),
        }

    async def run(self) -> None:
        self._introduce()
        self._visit.on_change = self._on_change
        tasks = [asyncio.create_task(self._obey_input()), asyncio.create_task(self._until(lambda: False))]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            for task in tasks:
                task.cancel()

    def _introduce(self) -> None:
        state, me = self._client.state, self._client.mark
        timed = f" Clock: {words.time_control(state)}." if state.clock else ""
        say(f"Room {state.room}. {f'You are {me}' if me else 'You are watching'}.{timed} Type help for the commands.")
        if state.status != "waiting":
            say(" v ".join(f"{words.name(state, mark)} ({mark})" for mark in MARKS))
        self._show()
        self._say_standing(None)

    def _on_change(self, before: State, news: list[str]) -> None:
        state = self._client.state
        for line in news:
            say(line)
        if (before.game, before.moves, before.status) != (state.game, state.moves, state.status):
            self._show()
        if before.spectators != state.spectators:
            say(f"{state.spectators} watching.")
        self._say_standing(before)
        self._changed.set()

    def _show(self) -> None:
        client = self._client
        state, me = client.state, client.mark
        if state.status == "waiting":
            if not state.quick:
                say(f"To invite someone: {self._visit.join_command}\nOr send this link: {self._visit.link}")
            say(words.status(state, me) + (" To play a bot instead, type: bot perfect, or bot easy." if me else ""))
            return
        say(drawing.board(state.board))
        if state.clock:
            say(", ".join(f"{mark} has {words.clock(client.time_left(mark) or 0)}" for mark in MARKS) + ".")
        say(words.status(state, me))
        if state.result:
            say(words.score(state))
            if state.moves:
                say(f"To go through it, type review, or run: {words.review_command(state)}")

    def _say_standing(self, before: State | None) -> None:
        """Offers and countdowns, each once."""
        state, me = self._client.state, self._client.mark
        if (offer := words.offer(state, me)) and not (before and words.offer(before, me) == offer):
            mine_to_answer = me and OTHER[me] in (state.draw_offer, state.rematch_offer)
            say(offer + (" Type accept or decline." if mine_to_answer else ""))
        for deadline in state.deadlines:
            if not (before and deadline in before.deadlines):
                say(words.countdown(self._client, deadline))

    async def _until(self, ready: Callable[[], bool]) -> None:
        """Also returns when the room is lost."""
        while not (self._client.ended or ready()):
            self._changed.clear()
            await self._changed.wait()

    def _needs_input(self) -> bool:
        state, me = self._client.state, self._client.mark
        if state.result:
            return me is None or state.rematch_offer != me
        return me is not None and state.turn == me

    def _rematch_offered(self) -> bool:
        state, me = self._client.state, self._client.mark
        return me is not None and state.rematch_offer == OTHER[me]

    async def _obey_input(self) -> None:
        lines = read_lines()
        while (line := await lines.get()) is not None:
            command = " ".join(line.lower().split())
            if command in ("quit", "exit", "q"):
                return
            if command:
                await self._obey(command)
        if self._scripted:
            await self._until(lambda: self._client.state.result is not None or self._needs_input())

    async def _obey(self, command: str) -> None:
        while True:
            try:
                if pending := self._commands.get(command, lambda: self._move(command))():
                    await pending
            except Refused as refusal:
                if self._scripted and refusal.code == Code.UNAVAILABLE and command not in self._commands:
                    await self._await_the_store()
                    if read_cell(command) not in self._client.state.moves:
                        continue
                else:
                    say(refusal.message)
            except (Unreadable, Unreachable) as error:
                say(str(error))
            return

    async def _await_the_store(self) -> None:
        """A script's later moves make no sense without this one, and the server sends a state when it can save."""
        say("The server cannot save just now. Waiting for it...")
        stale = self._client.state
        await self._until(lambda: self._client.state is not stale)

    async def _move(self, text: str) -> None:
        if len(text) > 3:
            raise Unreadable(f"{quoted(text)} is not a cell or a command. Type help for the list.")
        cell = read_cell(text)
        if self._scripted and self._client.mark:
            await self._until(self._needs_input)
        await self._client.move(cell)

    def _hint(self) -> None:
        state = self._client.state
        if state.turn and words.against_bot(state, self._client.mark):
            say(drawing.analysis(analyze(board_of(state.board, "X"))))
        else:
            say("Hints are only for a game in progress against a bot.")

    def _review(self) -> None:
        state = self._client.state
        say(drawing.review(review(state.moves)) if state.result else "The review is ready when the game ends.")
