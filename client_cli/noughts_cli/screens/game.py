"""A room on the full screen."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from rich.text import Text
from textual.message import Message

from noughts.game.analysis import analyze
from noughts.game.board import Cell, Mark, board_of
from noughts.game.review import review
from noughts.protocol.errors import Refused
from noughts.protocol.replies import State
from noughts_cli import words
from noughts_cli.choices import Act, is_untouched
from noughts_cli.countdowns import countdowns, describe, free_to_leave
from noughts_cli.errors import Problem, Unreachable
from noughts_cli.screens.app import NoughtsApp
from noughts_cli.screens.ask_name import AskName
from noughts_cli.screens.board import COLOURS, FAINT, Picture
from noughts_cli.screens.confirm import Confirm
from noughts_cli.screens.page import Keys, Page
from noughts_cli.screens.review import ReviewScreen
from noughts_cli.visit import Visit

Request = Callable[[], Awaitable[object]]


class Control(NamedTuple):
    act: Act | None
    label: str | None
    """None for a key that works without being listed."""
    doing: Callable[[], object]


async def show(visit: Visit) -> None:
    app = NoughtsApp(GameScreen(visit))
    await app.run_async()
    if app.return_code == 130:
        raise asyncio.CancelledError
    if app.return_code:
        raise Problem("The screen failed. Carry on with: noughts resume --plain")
    state = visit.client.state
    if state.result and state.moves:
        print(f"{words.status(state, visit.client.mark)} To go through the game:\n{words.review_command(state)}")


class GameScreen(Page):
    class Changed(Message):
        pass

    def __init__(self, visit: Visit) -> None:
        super().__init__()
        self._visit, self._client = visit, visit.client
        self._hints = False
        self._notice = ""
        # What was last tried in vain. Its reason is worked out afresh, so it counts down, and goes once it is untrue.
        self._tried: Act | None = None

    def on_mount(self) -> None:
        self._visit.on_change = self._on_change
        self.set_interval(0.1, self._tick)

    def _on_change(self, before: State, news: list[str]) -> None:
        if news or before.version != self._client.state.version:
            self._notice, self._tried = " ".join(news), None
        self.post_message(self.Changed())

    def on_game_screen_changed(self) -> None:
        if self._client.ended:
            self.app.exit()
        else:
            self.redraw()

    def _tick(self) -> None:
        state = self._client.state
        waits = any(player and player.rematch_after for player in state.players.values())
        if waits or countdowns(state) or (state.clock and state.clock.running):
            self.redraw()

    def choose(self, cell: Cell) -> None:
        self._try(Act.MOVE, lambda: self._send(lambda: self._client.move(cell)))

    def action_press(self, key: str) -> None:
        if control := self._controls().get(key):
            self._try(control.act, control.doing)

    def _try(self, act: Act | None, doing: Callable[[], object]) -> None:
        self._tried = act if act and not self._visit.choices.allows(act) else None
        if self._tried is None:
            doing()
        self.redraw()

    def _send(self, request: Request) -> None:
        async def send() -> None:
            try:
                await request()
            except (Refused, Unreachable) as error:
                self._notice = str(error)
                self.redraw()

        self.run_worker(send())

    def _confirm(self, question: str, request: Request) -> None:
        self.app.push_screen(Confirm(question), lambda agreed: self._send(request) if agreed else None)

    def _copy(self, text: str) -> None:
        self.app.copy_to_clipboard(text)
        self._notice = "Copied, if your terminal allows it."

    def _toggle_hints(self) -> None:
        self._hints = not self._hints

    def _ask_name(self) -> None:
        def rename(name: str | None) -> None:
            if name is not None:
                self._send(lambda: self._client.rename(name))

        assert self._client.mark
        self.app.push_screen(AskName(words.name(self._client.state, self._client.mark)), rename)

    def _ask_to_leave(self) -> None:
        state = self._client.state
        if not state.turn:
            self._confirm("Give up your seat for good?", self._visit.leave)
        elif is_untouched(state):
            self._confirm("Leave the room? Before the first move it costs you nothing.", self._visit.leave)
        else:
            self._confirm("Resign this game, and give up your seat for good?", self._visit.leave)

    def _controls(self) -> dict[str, Control]:
        visit, client, send, state = self._visit, self._client, self._send, self._client.state
        # An offer in return accepts, so d and m still work while only y and n are listed.
        answering = visit.choices.allows(Act.ANSWER)
        controls = {
            "p": Control(Act.ADD_BOT, "Perfect bot", lambda: send(lambda: client.add_bot("perfect"))),
            "e": Control(Act.ADD_BOT, "Easy bot", lambda: send(lambda: client.add_bot("easy"))),
            "y": Control(
                Act.ANSWER, "accept rematch" if state.result else "accept the draw", lambda: send(visit.accept)
            ),
            "n": Control(Act.ANSWER, "decline", lambda: send(visit.decline)),
            # It asks first, as d is easily typed for a column, and a bot accepts at once.
            "d": Control(
                Act.OFFER_DRAW,
                None if answering else "offer a draw",
                lambda: self._confirm("Accept the draw?" if answering else "Offer a draw?", client.offer_draw),
            ),
            "r": Control(Act.RESIGN, "resign", lambda: self._confirm("Resign this game?", client.resign)),
            "h": Control(Act.HINT, "hide hints" if self._hints else "hints", self._toggle_hints),
            "m": Control(Act.REMATCH, None if answering else "rematch", lambda: send(client.rematch)),
            "v": Control(Act.REVIEW, "review", lambda: self.app.push_screen(ReviewScreen(review(state.moves)))),
        }
        if state.status == "waiting" and not state.quick:
            controls["k"] = Control(None, "copy the command", lambda: self._copy(visit.join_command))
        elif state.result:
            controls["k"] = Control(Act.REVIEW, "copy moves", lambda: self._copy(words.review_command(state)))
        if client.mark:
            controls["i"] = Control(Act.RENAME, "name", self._ask_name)
            controls["l"] = Control(Act.LEAVE, "leave", self._ask_to_leave)
        return {**controls, "q": Control(None, "quit", self.app.exit)}

    def keys(self) -> Keys:
        allows = self._visit.choices.allows
        return {
            key: (label, doing)
            for key, (act, label, doing) in self._controls().items()
            if label and (act is None or allows(act))
        }

    def redraw(self) -> None:
        client, choices = self._client, self._visit.choices
        state, me = client.state, client.mark
        hinted = self._hints and choices.allows(Act.HINT)
        labels = analyze(board_of(state.board, "X")).cells if hinted else {}
        tags = dict.fromkeys(state.moves[-1:], "last")
        self.board.show(Picture(state.board, tags, state.result, labels, playable=bool(me and state.turn)))

        panel: list[Text | str] = [*self._player("X"), *self._player("O"), ""]
        panel.append(Text(words.status(state, me), "bold reverse" if me and state.turn == me else "bold"))
        panel += [Text(line, "bold #f0c674") for line in [words.offer(state, me)] if line]
        timely = [describe(each, state, me, client.time_until) for each in countdowns(state)]
        panel += [Text(line, "#f0c674") for line in (*timely, free_to_leave(state, me), choices.rematch_wait) if line]
        panel.append("")
        if label := labels.get(self.board.cursor):
            panel.append(f"{self.board.cursor}: {label['why']}")
        elif state.status == "waiting" and not state.quick:
            panel += [Text.assemble("Room code: ", (state.room, "bold")), "", "In a browser:", self._visit.link]
        elif state.moves:
            panel.append(Text(f"Moves: {' '.join(state.moves)}", FAINT))
        if state.result or state.game > 1:
            panel.append(Text(words.score(state), FAINT))

        title = [f"room {state.room}", f"game {state.game}", words.time_control(state)]
        title += [f"{state.spectators} watching"] if state.spectators else []
        self.fill(" · ".join(title), panel, self._notices(), "" if me else "You are watching.")

    def _notices(self) -> str:
        state = self._client.state
        if not self._client.connected:
            return words.reconnecting(state, self._client.mark)
        notice = (self._tried and self._visit.choices.why_not(self._tried)) or self._notice
        if state.status == "waiting" and not state.quick:
            return f"{notice or 'To invite someone, pass this on:'}\n{self._visit.join_command}"
        return f"{notice}\n{words.review_command(state)}" if state.result and state.moves else notice

    def _player(self, mark: Mark) -> list[Text]:
        client = self._client
        player, left = client.state.players[mark], client.time_left(mark)
        facts = [] if left is None else [words.clock(left)]
        if mark == client.mark:
            facts.append("you")
        elif player and player.bot:
            # On a line of its own, where no name can reach.
            facts.append("bot")
        elif player and client.connected:
            facts.append("left" if player.left else "online" if player.online else "offline")
        pointer = "▶" if client.state.turn == mark else " "
        name = Text.assemble(f"{pointer} ", (mark, f"bold {COLOURS[mark]}"), f" {words.name(client.state, mark)}")
        name.truncate(38, overflow="ellipsis")
        return [name, Text(f"    {' · '.join(facts)}", FAINT if left is None else "")]
