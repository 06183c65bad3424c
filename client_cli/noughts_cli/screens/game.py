"""A room on the full screen."""

import asyncio
from collections.abc import Awaitable, Callable

from rich.text import Text
from textual.message import Message

from noughts.game.analysis import analyze
from noughts.game.board import OTHER, Cell, Mark, board_of
from noughts.game.review import review
from noughts.protocol.errors import Refused
from noughts.protocol.replies import State
from noughts_cli import words
from noughts_cli.errors import Problem, Unreachable
from noughts_cli.screens.app import NoughtsApp
from noughts_cli.screens.board import COLOURS, FAINT, Picture
from noughts_cli.screens.confirm import Confirm
from noughts_cli.screens.page import Keys, Page
from noughts_cli.screens.review import ReviewScreen
from noughts_cli.visit import Visit

Request = Callable[[], Awaitable[object]]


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

    def on_mount(self) -> None:
        self._visit.on_change = self._on_change
        self.set_interval(0.1, self._tick)

    def _on_change(self, before: State, news: list[str]) -> None:
        if news or before.version != self._client.state.version:
            self._notice = " ".join(news)
        self.post_message(self.Changed())

    def on_game_screen_changed(self) -> None:
        if self._client.ended:
            self.app.exit()
        else:
            self.redraw()

    def _tick(self) -> None:
        state = self._client.state
        if self._client.connected and (state.deadlines or (state.clock and state.clock.running)):
            self.redraw()

    def choose(self, cell: Cell) -> None:
        self._send(lambda: self._client.move(cell))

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

    def keys(self) -> Keys:
        client, send = self._client, self._send
        state, me = client.state, client.mark
        keys: Keys = {}
        if me and state.status == "waiting":
            keys["p"] = ("Perfect bot", lambda: send(lambda: client.add_bot("perfect")))
            keys["e"] = ("Easy bot", lambda: send(lambda: client.add_bot("easy")))
            if not state.quick:
                keys["k"] = ("copy the command", lambda: self._copy(self._visit.join_command))
        elif me and state.turn:
            if state.draw_offer == OTHER[me]:
                keys["y"] = ("accept the draw", lambda: send(client.accept_draw))
                keys["n"] = ("decline", lambda: send(client.decline_draw))
            elif state.draw_offer is None and (mine := state.players[me]) and mine.can_offer_draw:
                # It asks first, as d is easily typed for a column, and a bot accepts at once.
                keys["d"] = ("offer a draw", lambda: self._confirm("Offer a draw?", client.offer_draw))
            keys["r"] = ("resign", lambda: self._confirm("Resign this game?", client.resign))
            if words.against_bot(state, me):
                keys["h"] = ("hide hints" if self._hints else "hints", self._toggle_hints)
        elif state.result:
            if me and state.rematch_offer == OTHER[me]:
                keys["y"] = ("accept rematch", lambda: send(client.rematch))
                keys["n"] = ("decline", lambda: send(client.decline_rematch))
            elif me and not (state.rematch_offer or any(each and each.left for each in state.players.values())):
                keys["m"] = ("rematch", lambda: send(client.rematch))
            if state.moves:
                keys["v"] = ("review", lambda: self.app.push_screen(ReviewScreen(review(state.moves))))
                keys["k"] = ("copy moves", lambda: self._copy(words.review_command(state)))
        if me and not state.turn:
            keys["l"] = ("leave", lambda: self._confirm("Give up your seat for good?", self._visit.leave))
        return {**keys, "q": ("quit", self.app.exit)}

    def redraw(self) -> None:
        client = self._client
        state, me = client.state, client.mark
        hinted = self._hints and state.turn and words.against_bot(state, me)
        labels = analyze(board_of(state.board, "X")).cells if hinted else {}
        tags = dict.fromkeys(state.moves[-1:], "last")
        self.board.show(Picture(state.board, tags, state.result, labels, playable=bool(me and state.turn)))

        panel: list[Text | str] = [*self._player("X"), *self._player("O"), ""]
        panel.append(Text(words.status(state, me), "bold reverse" if me and state.turn == me else "bold"))
        panel += [Text(line, "bold #f0c674") for line in [words.offer(state, me)] if line]
        panel += [Text(words.countdown(client, deadline), "#f0c674") for deadline in state.deadlines]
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
            return words.RECONNECTING
        if state.status == "waiting" and not state.quick:
            return f"{self._notice or 'To invite someone, pass this on:'}\n{self._visit.join_command}"
        return f"{self._notice}\n{words.review_command(state)}" if state.result and state.moves else self._notice

    def _player(self, mark: Mark) -> list[Text]:
        client = self._client
        player, left = client.state.players[mark], client.time_left(mark)
        facts = [] if left is None else [words.clock(left)]
        if mark == client.mark:
            facts.append("you")
        elif player and not player.bot and client.connected:
            facts.append("left" if player.left else "online" if player.online else "offline")
        pointer = "▶" if client.state.turn == mark else " "
        name = Text.assemble(f"{pointer} ", (mark, f"bold {COLOURS[mark]}"), f" {words.name(client.state, mark)}")
        name.truncate(38, overflow="ellipsis")
        return [name, Text(f"    {' · '.join(facts)}", FAINT if left is None else "")]
