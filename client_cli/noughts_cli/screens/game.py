"""A room on the full screen."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple

from rich.text import Text
from textual.message import Message

from noughts.game.analysis import analyze
from noughts.game.board import OTHER, Cell, board_of
from noughts.game.sketches import Sketch
from noughts.protocol.replies import State
from noughts_cli.errors import INTERRUPTED, Problem
from noughts_cli.present.coach import symbols
from noughts_cli.present.coach.starts import NextGame
from noughts_cli.present.room import words
from noughts_cli.present.room.choices import Act, is_untouched, played
from noughts_cli.present.room.countdowns import countdowns, describe, free_to_leave
from noughts_cli.present.room.games import another_try, game_of, review_command, review_of
from noughts_cli.present.room.presenter import RoomPresenter
from noughts_cli.screens.app import NoughtsApp
from noughts_cli.screens.ask import ask_name
from noughts_cli.screens.confirm import Confirm
from noughts_cli.screens.page import Keys, OnlinePage
from noughts_cli.screens.past_games import PastGamesScreen
from noughts_cli.screens.picture import FAINT, Picture
from noughts_cli.screens.review import ReviewScreen
from noughts_cli.screens.scoreboard import scoreboard


class Control(NamedTuple):
    act: Act | None
    label: str | None
    """None for a key that works without being listed."""
    doing: Callable[[], object]


async def show(presenter: RoomPresenter) -> NextGame | None:
    app = NoughtsApp(GameScreen(presenter))
    wanted = await app.run_async()
    if app.return_code == INTERRUPTED:
        raise asyncio.CancelledError
    if app.failure:
        # Where there is a seat to go back to, the message ends in the command for that.
        back = presenter.client.ticket and presenter.exit_message()
        raise Problem(f"{app.failure} {back} --plain" if back else app.failure)
    state = presenter.client.state
    if state.result:
        print(words.status(state, presenter.client.mark, presenter.who))
    return wanted


class GameScreen(OnlinePage):
    class Changed(Message):
        pass

    def __init__(self, presenter: RoomPresenter) -> None:
        super().__init__(presenter.unanswered)
        presenter.who = words.who_beside_scoreboard
        self._presenter, self._client = presenter, presenter.client
        self._hints = False
        self._notice = presenter.welcome
        self._game = presenter.client.state.game
        # What was last tried in vain. Its reason is worked out afresh, so it counts down, and goes once it is untrue.
        self._tried: Act | None = None

    def on_mount(self) -> None:
        self._presenter.on_change = self._on_change
        self._presenter.on_bell = self.app.bell
        self.set_interval(0.1, self._tick)

    def _on_change(self, before: State, news: list[str]) -> None:
        if news or before.version != self._client.state.version:
            self._notice, self._tried = " ".join(news), None
        self.post_message(self.Changed())

    def on_game_screen_changed(self) -> None:
        if self._client.ended:
            self._on_room_lost()
            return
        if self._game != self._client.state.game:
            self._game = self._client.state.game
            # A review must not hide a game that has begun, and whose clock may be running.
            while isinstance(self.app.screen, ReviewScreen | PastGamesScreen):
                self.app.pop_screen()
        self.redraw()

    def _on_room_lost(self) -> None:
        self.app.exit()

    def _tick(self) -> None:
        state = self._client.state
        waits = any(player and player.rematch_after for player in state.players.values())
        if waits or countdowns(state) or (state.clock and state.clock.running):
            self.redraw()

    def choose(self, cell: Cell) -> None:
        self._try(Act.MOVE, lambda: self._send(lambda: self._client.move(cell)))

    def press(self, key: str) -> None:
        if control := self._controls().get(key):
            self._try(control.act, control.doing)

    def _try(self, act: Act | None, doing: Callable[[], object]) -> None:
        self._tried = act if act and not self._presenter.choices.allows(act) else None
        if self._tried is None:
            doing()
        self.redraw()

    def _copy(self, text: str) -> None:
        self._notice, self._failure = self.copy(text), ""

    def _can_retry(self) -> bool:
        return not (self._presenter.is_playing or self._client.state.match)

    def _review(self) -> None:
        self.app.push_screen(ReviewScreen(review_of(game_of(self._client.state)), can_retry=self._can_retry()))

    async def _list_games(self) -> None:
        presenter, state = self._presenter, self._client.state
        games = {f"Game {each.game}": each for each in await self._client.list_games()}
        if games and self.app.screen is self:
            self.app.push_screen(PastGamesScreen(f"room {state.room}", games, presenter.link_to, self._can_retry))

    def _toggle_hints(self) -> None:
        self._hints = not self._hints

    def _ask_name(self) -> None:
        def rename(name: str | None) -> None:
            if name is not None:
                self._send(lambda: self._presenter.rename(name))

        assert self._client.mark
        self.app.push_screen(ask_name(words.name(self._client.state, self._client.mark)), rename)

    def _ask_to_leave(self) -> None:
        state = self._client.state
        if not state.turn:
            self._confirm("Give up your seat for good?", self._presenter.leave)
        elif is_untouched(state):
            self._confirm("Leave the room? Before the first move it costs you nothing.", self._presenter.leave)
        else:
            self._confirm("Resign this game, and give up your seat for good?", self._presenter.leave)

    def _quit(self) -> None:
        state, me = self._client.state, self._client.mark
        guest = state.players[OTHER[me]] if me and self._presenter.is_hosting else None
        if guest and not (guest.bot or guest.left):
            question = Confirm("You are the host. Quit, and end the room for your friend too?")
            self.app.push_screen(question, lambda agreed: self.app.exit() if agreed else None)
        else:
            self.app.exit()

    def _controls(self) -> dict[str, Control]:
        presenter, client, send, state = self._presenter, self._client, self._send, self._client.state
        # An offer in return accepts, so d and m still work while only y and n are listed.
        answering = presenter.choices.allows(Act.ANSWER)
        again = "ready now" if state.match else "rematch"
        controls = {
            "p": Control(Act.ADD_BOT, "Perfect bot", lambda: send(lambda: client.add_bot("perfect"))),
            "e": Control(Act.ADD_BOT, "Easy bot", lambda: send(lambda: client.add_bot("easy"))),
            "y": Control(
                Act.ANSWER, "accept rematch" if state.result else "accept the draw", lambda: send(presenter.accept)
            ),
            "n": Control(Act.ANSWER, "decline", lambda: send(presenter.decline)),
            # It asks first, as d is easily typed for a column, and a bot accepts at once.
            "d": Control(
                Act.OFFER_DRAW,
                None if answering else "offer a draw",
                lambda: self._confirm("Accept the draw?" if answering else "Offer a draw?", client.offer_draw),
            ),
            "r": Control(Act.RESIGN, "resign", lambda: self._confirm("Resign this game?", client.resign)),
            "h": Control(Act.HINT, "hide hints" if self._hints else "hints", self._toggle_hints),
            "m": Control(Act.REMATCH, None if answering else again, lambda: send(client.rematch)),
            "v": Control(Act.REVIEW, "review", self._review),
            "g": Control(Act.LIST_GAMES, "games", lambda: send(self._list_games)),
        }
        if wanted := another_try(state, client.mark):
            controls["m"] = Control(Act.REMATCH, "try again", lambda: self.app.exit(wanted))
        if state.status == "waiting" and not state.quick:
            controls["k"] = Control(None, "copy the command", lambda: self._copy(presenter.join_command))
        elif state.result and (link := presenter.link_to(state)):
            controls["k"] = Control(Act.REVIEW, "copy link", lambda: self._copy(link))
        elif state.result:
            controls["k"] = Control(Act.REVIEW, "copy moves", lambda: self._copy(review_command(game_of(state))))
        if client.mark:
            controls["i"] = Control(Act.RENAME, "name", self._ask_name)
            controls["l"] = Control(Act.LEAVE, "leave", self._ask_to_leave)
        return {**controls, "q": Control(None, "quit", self._quit)}

    def keys(self) -> Keys:
        allows = self._presenter.choices.allows
        return {
            key: (label, doing)
            for key, (act, label, doing) in self._controls().items()
            if label and (act is None or allows(act))
        }

    def redraw(self) -> None:
        client, choices = self._client, self._presenter.choices
        state, me = client.state, client.mark
        hinted = self._hints and choices.allows(Act.HINT)
        labels = analyze(board_of(state.board, "X")).cells if hinted else {}
        cursor, tags = self.board.cursor, dict.fromkeys(played(state)[-1:], "last")
        label = labels.get(cursor)
        sketch = symbols.with_move(cursor, state.turn, label["sketch"]) if label and state.turn else Sketch()
        self.board.show(Picture(state.board, tags, state.result, labels, self._presenter.is_playing, sketch, me))

        panel: list[Text | str] = [*scoreboard(client)]
        panel += [Text(line, "bold #f0c674") for line in [words.offer(state, me)] if line]
        timely = [describe(each, state, me, client.time_until) for each in countdowns(state)]
        panel += [Text(line, "#f0c674") for line in (*timely, free_to_leave(state, me), choices.rematch_wait) if line]
        panel.append("")
        if label:
            panel.append(f"{cursor}: {label['why']}")
        elif state.status == "waiting" and not state.quick:
            panel += [Text.assemble("Room code: ", (state.room, "bold")), "", "In a browser:", self._presenter.link]
        elif played(state):
            panel.append(Text(f"Moves: {' '.join(played(state))}", FAINT))

        where = f"round {state.match.round}" if state.match else f"room {state.room}"
        title = [where]
        title += [f"game {state.game} of 2"] if state.match else [f"game {state.game}"] if state.game > 1 else []
        title += [words.time_control(state)] if state.clock else []
        title += ["from a position"] if state.given else []
        title += [f"{state.spectators} watching"] if state.spectators else []
        self.fill(
            " · ".join(title), panel, self._notices(), "" if me else "You are watching.", tall=bool(self._failure)
        )

    def _notices(self) -> str:
        state = self._client.state
        if not self._client.connected:
            return f"{words.reconnecting(state, self._client.mark)}\n{self._failure}"
        notice = (self._tried and self._presenter.choices.why_not(self._tried)) or self._failure or self._notice
        if state.status == "waiting" and not state.quick and self._presenter.join_command not in notice:
            return f"{notice or 'To invite someone, pass this on:'}\n{self._presenter.join_command}"
        return notice
