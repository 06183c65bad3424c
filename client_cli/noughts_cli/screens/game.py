"""A room on the full screen."""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rich.text import Text

from noughts.game.analysis import analyze
from noughts.game.board import MARKS, OTHER, Cell, Mark, board_of
from noughts.game.sketches import Sketch
from noughts.protocol.names import MAX_NAME
from noughts.protocol.replies import State, Terms
from noughts_cli.present.coach import symbols
from noughts_cli.present.personal_link import qr_code
from noughts_cli.present.room import words
from noughts_cli.present.room.choices import Act, is_untouched, played
from noughts_cli.present.room.countdowns import claim_in_words, countdowns
from noughts_cli.present.room.games import game_of, review_command, review_of
from noughts_cli.present.room.presenter import RoomPresenter
from noughts_cli.screens import room_panel
from noughts_cli.screens.app import NoughtsApp
from noughts_cli.screens.dialogs import Ask, Confirm, Options, Pick
from noughts_cli.screens.page import Keys, OnlinePage
from noughts_cli.screens.past_games import PastGamesScreen
from noughts_cli.screens.personal_link import PersonalLinkScreen, show_personal_link
from noughts_cli.screens.picture import QR_STYLE, Picture
from noughts_cli.screens.review import ReviewScreen

_REACTION_LASTS = 4.0
# The panel's padding, and what its long sentences take beyond a row each.
_WRAPPED_ROWS = 5


class Control(NamedTuple):
    act: Act | None
    label: str | None
    """The key's words, or None if it works without being listed."""
    doing: Callable[[], object]
    is_minor: bool = False
    """Whether only `?` lists the key."""


async def show(presenter: RoomPresenter) -> None:
    presenter.next_game = await NoughtsApp(GameScreen(presenter)).run_in_loop()
    state = presenter.client.state
    if state.result:
        print(words.status(state, presenter.me, presenter.who))


class GameScreen(OnlinePage):
    def __init__(self, presenter: RoomPresenter) -> None:
        super().__init__(presenter.unanswered)
        presenter.who = words.who_beside_scoreboard
        self._presenter, self._client = presenter, presenter.client
        self._hints = False
        self._notice = presenter.welcome
        self._game = presenter.client.state.game
        # What was last tried in vain. Its reason is worked out afresh, so it counts down, and goes once it is untrue.
        self._tried: Act | None = None
        self._drawn = presenter.client.state
        self._reactions: dict[Mark, tuple[str, float]] = {}
        self._unsaved_moves: list[Cell] = []
        self._offer_question: Confirm | None = None

    def on_mount(self) -> None:
        self._presenter.on_change = self._on_change
        self._presenter.on_bell = self.app.bell
        self._presenter.on_reaction = self._on_reaction
        self.set_interval(0.1, self._tick)

    def _on_change(self, before: State, updates: list[str]) -> None:
        state = self._client.state
        if updates or (before.version != state.version and before.reaction == state.reaction):
            self._notice, self._tried = " ".join(updates), None
        self.call_later(self._follow_the_room)

    def _on_reaction(self, mark: Mark, reaction: str) -> None:
        self._reactions[mark] = reaction, time.monotonic() + _REACTION_LASTS

    def _follow_the_room(self) -> None:
        if self._client.ended:
            self._on_room_lost()
            return
        if self._game != self._client.state.game:
            self._game, self._reactions = self._client.state.game, {}
            # A review must not hide a game that has begun, and whose clock may be running.
            while isinstance(self.app.screen, ReviewScreen | PastGamesScreen | PersonalLinkScreen | Pick):
                self.app.pop_screen()
        # The opponent has offered first. Their offer takes the question's place, and y and n answer that.
        if self.app.screen is self._offer_question and self._presenter.choices.allows(Act.ANSWER):
            self.app.pop_screen()
        self.redraw()

    def _on_room_lost(self) -> None:
        self.app.exit()

    def _tick(self) -> None:
        state = self._client.state
        waits = any(player and player.rematch_after for player in state.players.values())
        is_counting = waits or state.claim_at or countdowns(state) or (state.clock and state.clock.running)
        if is_counting or self._reactions:
            self._reactions = {mark: it for mark, it in self._reactions.items() if it[1] > time.monotonic()}
            self.redraw()

    def choose(self, cell: Cell) -> None:
        self._try(Act.MOVE, lambda: self._send(partial(self._move, cell), f"your move {cell}"))

    async def _move(self, cell: Cell) -> None:
        self._unsaved_moves.append(cell)
        self.redraw()
        try:
            await self._presenter.move(cell)
        finally:
            self._unsaved_moves.remove(cell)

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

    def _ask_names(self, mark: Mark, *others: Mark) -> None:
        """Asks for the player's own name, or on one device for each in order."""

        def rename(name: str | None) -> None:
            if name is not None:
                self._send(lambda: self._presenter.rename(name, mark))
                if others:
                    self._ask_names(*others)

        question = "What is your name?" if self._presenter.me else f"Who plays {mark}?"
        self.app.push_screen(Ask(question, words.name(self._client.state, mark), MAX_NAME), rename)

    def _pick_terms(self) -> None:
        def offer(chosen: Terms) -> None:
            # The opponent's offer may have come while the list was open.
            state = self._client.state
            if state.rematch_offer and (state.rematch_offer, state.rematch_terms) != standing:
                self._show_notice("Your rematch was not offered, as another offer has just come. Look at that first.")
            else:
                self._send(lambda: self._presenter.rematch(chosen))

        standing = self._drawn.rematch_offer, self._drawn.rematch_terms
        options: Options = {words.terms(each): partial(offer, each) for each in words.other_terms(self._drawn)}
        self.app.push_screen(Pick("What kind of rematch?", options))

    def _pick_reaction(self) -> None:
        options: Options = {
            words.reaction(name): partial(self._send, partial(self._client.react, name), "your reaction")
            for name in words.EMOJI
        }
        options["unmute" if self._presenter.is_muted else "mute"] = self._toggle_mute
        self.app.push_screen(Pick("Say what?", options, columns=4))

    def _toggle_mute(self) -> None:
        self._presenter.is_muted, self._reactions = not self._presenter.is_muted, {}
        self._show_notice(
            "Your opponent's reactions are hidden." if self._presenter.is_muted else "Reactions are shown."
        )

    def _ask_to_report(self) -> None:
        shown, marks = self._client.state, self._presenter.choices.reportable

        async def report(mark: Mark) -> None:
            await self._presenter.report(shown, mark)
            self._show_notice(words.REPORTED)

        def ask(mark: Mark) -> None:
            self._confirm(words.report_question(shown, mark), partial(report, mark), "your report")

        if len(marks) == 1:
            ask(*marks)
        else:
            question = f"Report {words.who(shown, 'X')} or {words.who(shown, 'O')}?"
            self.app.push_screen(Pick(question, {mark: partial(ask, mark) for mark in marks}))

    def _ask_about_a_draw(self) -> None:
        """It asks first, as d is easily typed for a column, and a bot accepts at once."""
        offer = partial(self._presenter.offer_draw, self._client.state)
        if self._presenter.choices.allows(Act.ANSWER):
            self._confirm("Accept the draw?", offer, "your draw offer")
        else:
            question = "Agree a draw?" if self._presenter.ON_ONE_DEVICE else "Offer a draw?"
            self._offer_question = self._confirm(question, offer, "your draw offer")

    def _ask_to_leave(self) -> None:
        state = self._client.state
        if self._presenter.ON_ONE_DEVICE:
            self._confirm("Close this room for good? The score goes too.", self._presenter.leave)
        elif not state.turn:
            self._confirm("Leave this room for good?", self._presenter.leave)
        elif is_untouched(state):
            self._confirm("Leave the room? Nobody has moved yet, so you won't lose.", self._presenter.leave)
        else:
            self._confirm("Resign this game and leave for good?", self._presenter.leave)

    def _quit(self) -> None:
        state, me = self._client.state, self._client.mark
        guest = state.players[OTHER[me]] if me and self._presenter.is_hosting else None
        if guest and not (guest.bot or guest.left):
            cost = " That resigns." if state.turn and not is_untouched(state) else ""
            question = Confirm(f"You are the host. Quit, and end the room for your friend too?{cost}")
            self.app.push_screen(question, lambda agreed: self.app.exit() if agreed else None)
        else:
            self.app.exit()

    def _controls(self) -> dict[str, Control]:
        presenter, client, send, state = self._presenter, self._client, self._send, self._client.state
        # An offer in return accepts, so d and m still work while only y and n are listed.
        answering = presenter.choices.allows(Act.ANSWER)
        again = "ready now" if state.match else "rematch"
        accept = partial(presenter.accept, self._drawn)
        claim, is_shared = claim_in_words(state), presenter.ON_ONE_DEVICE
        draw = None if answering else "draw" if is_shared else "offer a draw"
        resign = f"Resign for {words.who(state, state.turn)}?" if is_shared and state.turn else "Resign this game?"
        has_company = all(player and not player.bot for player in state.players.values())
        controls = {
            "p": Control(Act.ADD_BOT, "Perfect bot", lambda: send(lambda: client.add_bot("perfect"))),
            "e": Control(Act.ADD_BOT, "Easy bot", lambda: send(lambda: client.add_bot("easy"))),
            "y": Control(Act.ANSWER, "accept rematch" if state.result else "accept the draw", lambda: send(accept)),
            "n": Control(Act.ANSWER, "decline", lambda: send(presenter.decline)),
            "d": Control(Act.OFFER_DRAW, draw, self._ask_about_a_draw),
            "r": Control(
                Act.RESIGN,
                "resign",
                lambda: self._confirm(resign, partial(presenter.resign, state), "your resignation"),
            ),
            "w": Control(Act.CLAIM, claim, lambda: self._confirm(f"Stop waiting, and {claim}?", client.claim)),
            "h": Control(Act.HINT, "hide hints" if self._hints else "hints", self._toggle_hints),
            "m": Control(
                Act.REMATCH, None if answering else again, lambda: send(accept if answering else presenter.rematch)
            ),
            "t": Control(Act.NEW_TERMS, "mix it up", self._pick_terms),
            "v": Control(Act.REVIEW, "review", self._review),
            "g": Control(Act.LIST_GAMES, "games", lambda: send(self._list_games)),
            "f": Control(Act.REPORT, "report a player", self._ask_to_report, is_minor=True),
        }
        if wanted := presenter.another_try:
            controls["m"] = Control(Act.REMATCH, "try again", lambda: self.app.exit(wanted))
        if state.status == "waiting" and not state.quick:
            controls["k"] = Control(None, "copy the command", lambda: self._copy(presenter.join_command))
        elif state.result and (link := presenter.link_to(state)):
            controls["k"] = Control(Act.REVIEW, "copy link", lambda: self._copy(link))
        elif state.result:
            controls["k"] = Control(Act.REVIEW, "copy moves", lambda: self._copy(review_command(game_of(state))))
        if client.mark and not is_shared:
            controls["s"] = Control(Act.REACT, "say", self._pick_reaction, not has_company)
        if presenter.has_a_personal_link:
            show_link = partial(send, partial(show_personal_link, self, presenter.personal_link))
            controls["o"] = Control(None, "continue on another device", show_link, is_minor=True)
        if client.mark:
            ask_names = partial(self._ask_names, *(MARKS if is_shared else [client.mark]))
            controls["i"] = Control(Act.RENAME, "names" if is_shared else "name", ask_names, bool(state.result))
            controls["l"] = Control(Act.LEAVE, "leave", self._ask_to_leave)
        return {**controls, "q": Control(None, "quit", self._quit)}

    def keys(self) -> Keys:
        return self._listed(minor=False)

    def other_keys(self) -> dict[str, str]:
        return {key: label for key, (label, _) in self._listed(minor=True).items()}

    def _listed(self, minor: bool) -> Keys:
        allows = self._presenter.choices.allows
        return {
            key: (label, doing)
            for key, (act, label, doing, is_minor) in self._controls().items()
            if label and is_minor == minor and (act is None or allows(act))
        }

    def redraw(self) -> None:
        client, choices = self._client, self._presenter.choices
        state, me = client.state, self._presenter.me
        self._drawn = state
        hinted = self._hints and choices.allows(Act.HINT)
        labels = analyze(board_of(state.board, "X")).cells if hinted else {}
        cursor, tags = self.board.cursor, dict.fromkeys(played(state)[-1:], "last")
        tags |= dict.fromkeys(set(self._unsaved_moves) & set(state.empty_cells), "sending")
        label = labels.get(cursor)
        sketch = symbols.with_move(cursor, state.turn, label["sketch"]) if label and state.turn else Sketch()
        # An invitation's QR code takes the place of an empty board, and else needs room in the panel.
        code = qr_code(self._presenter.link) if state.status == "waiting" and not state.quick else []
        is_playing, cover = self._presenter.is_playing, [] if state.given else code
        self.board.show(Picture(state.board, tags, state.result, labels, is_playing, sketch, me, cover))

        said = {mark: reaction for mark, (reaction, _) in self._reactions.items()}
        hint = f"{cursor}: {label['why']}" if label else ""
        panel = room_panel.rows(self._presenter, said, hint)
        if state.given and code and len(panel) + len(code) + _WRAPPED_ROWS <= self.board.scale.height:
            panel += [Text(row, QR_STYLE, no_wrap=True) for row in code]
        self.fill(
            room_panel.title(state),
            panel,
            self._notices(),
            "" if client.mark else "You are watching.",
            tall=bool(self._failure),
        )

    def _notices(self) -> str:
        state = self._client.state
        if not self._client.connected:
            return "\n".join(filter(None, (self._presenter.reconnecting, self._sending, self._failure)))
        why_not = self._tried and self._presenter.choices.why_not(self._tried)
        notice = why_not or self._failure or self._sending or self._notice
        if state.status == "waiting" and not state.quick and self._presenter.join_command not in notice:
            return f"{notice or 'To invite someone, send them this:'}\n{self._presenter.join_command}"
        return notice
