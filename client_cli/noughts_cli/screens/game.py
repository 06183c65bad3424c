"""A room on the full screen."""

import time
from collections.abc import Callable
from functools import partial

from rich.text import Text

from noughts.game.board import MARKS, Cell, Mark
from noughts.game.sketches import Sketch
from noughts.protocol.names import MAX_NAME
from noughts.protocol.replies import State, Terms
from noughts_cli.present.coach import drawing
from noughts_cli.present.personal_link import qr_code
from noughts_cli.present.room import words
from noughts_cli.present.room.choices import Act, is_untouched, played
from noughts_cli.present.room.countdowns import claim_in_words, countdowns
from noughts_cli.present.room.games import game_of, review_command, review_of
from noughts_cli.present.room.presenter import RoomPresenter
from noughts_cli.screens import room_panel
from noughts_cli.screens.app import show
from noughts_cli.screens.dialogs import Ask, Confirm, PersonalLinkScreen, Pick
from noughts_cli.screens.page import Key, OnlinePage
from noughts_cli.screens.picture import QR_STYLE, Picture
from noughts_cli.screens.review import PastGamesScreen, ReviewScreen

_REACTION_LASTS = 4.0
# The panel's padding, and what its long sentences take beyond a row each.
_WRAPPED_ROWS = 5


async def show_room(presenter: RoomPresenter) -> None:
    presenter.next_game = await show(GameScreen(presenter))
    if presenter.client.state.result:
        print(words.status(presenter.client.state, presenter.me, presenter.who))


class GameScreen(OnlinePage):
    def __init__(self, presenter: RoomPresenter) -> None:
        super().__init__(presenter.unanswered)
        presenter.who = words.who_beside_scoreboard
        self._presenter, self._client = presenter, presenter.client
        self._notice, self._hints = presenter.welcome, False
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
        is_offered_a_draw = self._client.state.draw_offer and self._presenter.choices.allows(Act.ANSWER)
        if is_offered_a_draw and self.app.screen is self._offer_question:
            # The opponent has offered first. Their offer takes the question's place, and y and n answer that.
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

    def _try(self, act: Act | None, action: Callable[[], object]) -> None:
        self._tried = act if act and not self._presenter.choices.allows(act) else None
        if self._tried is None:
            action()
        self.redraw()

    def _can_retry(self) -> bool:
        return not (self._presenter.is_playing or self._client.state.match)

    def _review(self) -> None:
        self.app.push_screen(ReviewScreen(review_of(self._client.state), can_retry=self._can_retry()))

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
            if state.rematch_offer and (state.rematch_offer, state.rematch_terms) != shown:
                self._show_notice("Your rematch was not offered, as another offer has just come. Look at that first.")
            else:
                self._send(lambda: self._presenter.rematch(chosen))

        shown = self._drawn.rematch_offer, self._drawn.rematch_terms
        options = {words.terms(each): partial(offer, each) for each in words.other_terms(self._drawn)}
        self.app.push_screen(Pick("What kind of rematch?", options))

    def _pick_reaction(self) -> None:
        def react(name: str) -> None:
            self._send(lambda: self._client.react(name), "your reaction")

        reactions = {words.reaction(name): partial(react, name) for name in words.EMOJI}
        mute = {"unmute" if self._presenter.is_muted else "mute": self._toggle_mute}
        self.app.push_screen(Pick("Say what?", {**reactions, **mute}, columns=4))

    def _toggle_mute(self) -> None:
        is_muted = self._presenter.is_muted = not self._presenter.is_muted
        self._reactions = {}
        self._show_notice("Your opponent's reactions are hidden." if is_muted else "Reactions are shown.")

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

    def _ask_to_offer_a_draw(self) -> None:
        """A draw is asked about first, as d is easily typed for a column, and a bot accepts at once."""
        question = "Agree a draw?" if self._presenter.ON_ONE_DEVICE else "Offer a draw?"
        offer = partial(self._presenter.offer_draw, self._client.state)
        self._offer_question = self._confirm(question, offer, "your draw offer")

    def _ask_to_leave(self) -> None:
        question = "Resign this game and leave for good?"
        if self._presenter.ON_ONE_DEVICE:
            question = "Close this room for good? The score goes too."
        elif not self._client.state.turn:
            question = "Leave this room for good?"
        elif is_untouched(self._client.state):
            question = "Leave the room? Nobody has moved yet, so you won't lose."
        self._confirm(question, self._presenter.leave)

    def _quit(self) -> None:
        state, guest = self._client.state, self._presenter.choices.theirs
        if self._presenter.is_hosting and guest and not (guest.bot or guest.left):
            cost = " That resigns." if state.turn and not is_untouched(state) else ""
            question = Confirm(f"You are the host. Quit, and end the room for your friend too?{cost}")
            self.app.push_screen(question, lambda agreed: self.app.exit() if agreed else None)
        else:
            self.app.exit()

    def _key(self, act: Act | None, label: str | None, action: Callable[[], object], is_minor: bool = False) -> Key:
        """A key that is listed while its act is allowed, and otherwise says why it is not."""
        is_allowed = act is None or self._presenter.choices.allows(act)
        return Key(label if is_allowed else None, partial(self._try, act, action), is_minor)

    def keys(self) -> dict[str, Key]:
        presenter, client, state = self._presenter, self._client, self._client.state
        key, send, is_shared = self._key, self._send, presenter.ON_ONE_DEVICE
        accept, resign = partial(presenter.accept, self._drawn), partial(presenter.resign, state)
        question = f"Resign for {words.who(state, state.turn)}?" if is_shared and state.turn else "Resign this game?"
        claim = claim_in_words(state)
        keys = {
            "p": key(Act.ADD_BOT, "Perfect bot", lambda: send(lambda: client.add_bot("perfect"))),
            "e": key(Act.ADD_BOT, "Easy bot", lambda: send(lambda: client.add_bot("easy"))),
            "y": key(Act.ANSWER, "accept rematch" if state.result else "accept the draw", lambda: send(accept)),
            "n": key(Act.ANSWER, "decline", lambda: send(presenter.decline)),
            "d": key(Act.OFFER_DRAW, "draw" if is_shared else "offer a draw", self._ask_to_offer_a_draw),
            "r": key(Act.RESIGN, "resign", lambda: self._confirm(question, resign, "your resignation")),
            "w": key(Act.CLAIM, claim, lambda: self._confirm(f"Stop waiting, and {claim}?", client.claim)),
            "h": key(Act.HINT, "hide hints" if self._hints else "hints", self._toggle_hints),
            "m": key(Act.REMATCH, "ready now" if state.match else "rematch", lambda: send(presenter.rematch)),
            "t": key(Act.NEW_TERMS, "mix it up", self._pick_terms),
            "v": key(Act.REVIEW, "review", self._review),
            "g": key(Act.LIST_GAMES, "games", lambda: send(self._list_games)),
            "f": key(Act.REPORT, "report a player", self._ask_to_report, is_minor=True),
        }
        if presenter.choices.allows(Act.ANSWER):
            # An offer in return accepts, so d and m still work while only y and n are listed.
            agree = partial(presenter.offer_draw, state)
            keys["d"] = key(Act.OFFER_DRAW, None, lambda: self._confirm("Accept the draw?", agree, "your draw offer"))
            keys["m"] = key(Act.REMATCH, None, lambda: send(accept))
        if wanted := presenter.another_try:
            keys["m"] = key(Act.REMATCH, "try again", lambda: self.app.exit(wanted))
        if presenter.is_inviting:
            keys["k"] = key(None, "copy the command", lambda: self._copy(presenter.join_command))
        elif state.result and (link := presenter.link_to(state)):
            keys["k"] = key(Act.REVIEW, "copy link", lambda: self._copy(link))
        elif state.result:
            keys["k"] = key(Act.REVIEW, "copy moves", lambda: self._copy(review_command(game_of(state))))
        if client.mark and not is_shared:
            has_company = all(player and not player.bot for player in state.players.values())
            keys["s"] = key(Act.REACT, "say", self._pick_reaction, is_minor=not has_company)
        if presenter.has_a_personal_link:
            show_link = partial(self._show_personal_link, presenter.personal_link, client)
            keys["o"] = key(None, "continue on another device", show_link, is_minor=True)
        if client.mark:
            ask_names = partial(self._ask_names, *(MARKS if is_shared else [client.mark]))
            keys["i"] = key(Act.RENAME, "names" if is_shared else "name", ask_names, is_minor=bool(state.result))
            keys["l"] = key(Act.LEAVE, "leave", self._ask_to_leave)
        return {**keys, "q": key(None, "quit", self._quit)}

    def redraw(self) -> None:
        client, choices = self._client, self._presenter.choices
        state, me = client.state, self._presenter.me
        self._drawn = state
        labels = self._presenter.analysis.cells if self._hints and choices.allows(Act.HINT) else {}
        cursor, tags = self.board.cursor, dict.fromkeys(played(state)[-1:], "last")
        tags |= dict.fromkeys(set(self._unsaved_moves) & set(state.empty_cells), "sending")
        label = labels.get(cursor)
        sketch = drawing.with_move(cursor, state.turn, label["sketch"]) if label and state.turn else Sketch()
        # An invitation's QR code takes the place of an empty board, and else needs room in the panel.
        code = qr_code(self._presenter.link) if self._presenter.is_inviting else []
        is_playing, cover = self._presenter.is_playing, [] if state.given else code
        self.board.show(Picture(state.board, tags, state.result, labels, is_playing, sketch, me, cover))

        said = {mark: reaction for mark, (reaction, _) in self._reactions.items()}
        hint = f"{cursor}: {label['why']}" if label else ""
        panel = room_panel.rows(self._presenter, said, hint)
        if state.given and code and len(panel) + len(code) + _WRAPPED_ROWS <= self.board.scale.height:
            panel += [Text(row, QR_STYLE, no_wrap=True) for row in code]
        how = "" if client.mark else "You are watching."
        self.fill(room_panel.title(state), panel, self._notices(), how, tall=bool(self._failure))

    def _notices(self) -> str:
        if not self._client.connected:
            return "\n".join(filter(None, (self._presenter.reconnecting, self._sending, self._failure)))
        why_not = self._tried and self._presenter.choices.why_not(self._tried)
        notice = why_not or self._failure or self._sending or self._notice
        if self._presenter.is_inviting and self._presenter.join_command not in notice:
            return f"{notice or 'To invite someone, send them this:'}\n{self._presenter.join_command}"
        return notice
