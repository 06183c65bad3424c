"""A room in line mode."""

import asyncio
import shutil
import sys
from collections.abc import Awaitable, Callable

from noughts.game.board import MARKS, Mark
from noughts.game.notation import quoted, read_cell
from noughts.protocol.errors import Code, Refused
from noughts.protocol.replies import State
from noughts_cli.errors import Unreachable
from noughts_cli.plain.keyboard import Prompt
from noughts_cli.present import personal_link
from noughts_cli.present.coach import drawing
from noughts_cli.present.output import can_print_symbols, has_a_person, say
from noughts_cli.present.room import words
from noughts_cli.present.room.choices import Act, played
from noughts_cli.present.room.countdowns import claim_in_words, countdowns, describe, free_to_leave, will_wait
from noughts_cli.present.room.games import game_of, outcome, review_command, review_of
from noughts_cli.present.room.presenter import RoomPresenter
from noughts_cli.present.room.typed import typed_cell, typed_reaction, typed_terms

HELP = """\
b2            play a square: a to c from the left, 1 to 3 from the bottom
draw          offer a draw
yes           accept a draw or a rematch; or: accept
no            turn it down; or: decline
resign        give up this game
bot perfect   play a bot instead of waiting; or: bot easy
hint          label every square; only against a bot
hint b2       explain one square, and draw it
board         show the board and the clocks again
review        go through a finished game
games         list the room's finished games
review 2      go through one of them
rematch       ask for another game, or accept one
rematch 15+1  ask for one with a new clock; or: rematch tricky, or plain
claim         take the win from a friend who has been away too long
say hello     or: well played, oops, thinking, good game, thanks
mute          hide your opponent's reactions; or: unmute
qr            show the invitation's QR code
link          get a link to go on playing on another device; or: link qr
name Ann      set or change your name
report        report a stranger to whoever runs the site; it asks first
leave         leave for good; before the first move, you don't lose
help          show this list
quit          stop for now; this does not resign"""

_LOOK_AGAIN_AFTER = 1.0
# The act that a command counts as, unless it is always allowed, and the function that carries it out.
Command = tuple[Act | None, Callable[[], Awaitable[object] | None]]


def ring() -> None:
    if sys.stdout.isatty():
        print("\a", end="", flush=True)


def _show_qr_code(link: str) -> None:
    """Shows a QR code. It waits to be asked for, as a screen reader would read out every square."""
    rows = personal_link.qr_code(link)
    fits = can_print_symbols() and len(rows[0]) < shutil.get_terminal_size().columns
    say("\n".join(rows) if fits else f"A QR code needs a UTF-8 terminal that is over {len(rows[0])} columns wide.")


def show_personal_link(link: str, with_qr_code: bool) -> None:
    say(personal_link.ONLY_FOR_YOU)
    if with_qr_code:
        _show_qr_code(link)
    say(f"{link}\n{personal_link.how_to_use(link)}")


class PlainGame(Prompt):
    def __init__(self, presenter: RoomPresenter) -> None:
        super().__init__(client := presenter.client)
        self._presenter, self._client = presenter, client
        self._report_questions: dict[str, tuple[State, Mark]] = {}

    async def run(self) -> None:
        self.begin()
        moves_on = self._until(lambda: self._presenter.next_game)
        await self._take_commands(self._needs_a_move_or_is_over, self._watch_for_a_claim(), moves_on)

    def begin(self) -> None:
        """Shows the room, and from then on says what happens in it."""
        self._presenter.on_change = self._on_change
        self._presenter.on_bell = ring
        self._presenter.on_reaction = self._on_reaction
        state, me = self._client.state, self._presenter.me
        role = f"You are {me}" if me else "Take turns" if self._presenter.ON_ONE_DEVICE else "You are watching"
        timed = f" Clock: {words.time_control(state)}." if state.clock else ""
        say(f"Room {state.room}. {role}.{timed} Type help for the commands.")
        if state.status != "waiting":
            say(words.players(state))
        if state.game > 1 and not state.result:
            say(words.score(state))
        if self._presenter.ON_ONE_DEVICE:
            say("To set your names, type: name X Ann, and name O Bo.")
        if state.sharp:
            say(f"Tricky starts. {words.ABOUT_SHARP}")
        elif state.given:
            say("The games in this room start from a set position.")
        if self._presenter.welcome:
            say(self._presenter.welcome)
        self._show_all()

    def _show_all(self) -> None:
        self._show()
        self._say_what_is_pending(None)
        if not self._client.connected:
            say(self._presenter.reconnecting)

    def _on_change(self, before: State, updates: list[str]) -> None:
        state = self._client.state
        for update in updates:
            say(update)
        if (before.game, before.moves, before.status) != (state.game, state.moves, state.status):
            self._show()
        if before.spectators != state.spectators:
            say(f"{state.spectators} watching.")
        self._say_what_is_pending(before)
        self._changed.set()

    def _on_reaction(self, mark: Mark, reaction: str) -> None:
        say(f"{words.who(self._client.state, mark, self._presenter.me)}: {reaction}")

    def _mute(self, is_muted: bool) -> None:
        self._presenter.is_muted = is_muted
        say("Reactions are hidden. To see them again, type unmute." if is_muted else "Reactions are shown.")

    async def _show_personal_link(self, with_qr_code: bool) -> None:
        if self._presenter.has_a_personal_link:
            show_personal_link(await self._presenter.personal_link(), with_qr_code)
        else:
            say("You have no seat here that another device could use.")

    def _show(self) -> None:
        presenter, state, me = self._presenter, self._client.state, self._presenter.me
        is_waiting = state.status == "waiting"
        if state.given or not is_waiting:
            say(drawing.board(state.board))
        if presenter.is_inviting:
            say(f"To invite someone: {presenter.join_command}\nOr send this link: {presenter.link}")
            if can_print_symbols():
                say(f"For its QR code, type qr. {personal_link.local_warning(presenter.link)}".rstrip())
        if state.clock and not is_waiting:
            say(", ".join(f"{mark} has {words.clock(self._client.time_left(mark) or 0)}" for mark in MARKS) + ".")
        advice = " To play a bot instead, type: bot perfect, or bot easy." if is_waiting and me else ""
        say(words.status(state, me) + advice)
        if state.result:
            say(words.score(state))
            link = presenter.link_to(state)
            if played(state) and has_a_person():
                say("To go through it, type review." + (" For its link, type games." if link else ""))
            elif played(state):
                say(f"To go through it, type review, or run: {review_command(game_of(state))}")
                if link:
                    say(f"Its link, which lasts: {link}")
            if presenter.suggests_terms and has_a_person():
                say("Two draws in a row. For tricky starts and a fast clock, type: rematch tricky 15+1")

    async def _list_games(self) -> None:
        for game in await self._client.list_games():
            say(f"Game {game.game}: {outcome(game)}. {self._presenter.link_to(game) or ''}".rstrip())
        say("To go through one, type review and its number.")

    async def _review_past(self, number: str) -> None:
        for game in await self._client.list_games():
            if str(game.game) == number:
                return say(drawing.review(review_of(game)))
        return say(f"{quoted(number)} is not the number of a finished game. Type games for the list.")

    def _say_what_is_pending(self, before: State | None) -> None:
        """Says each offer and countdown that was not there `before`."""
        state, me = self._client.state, self._presenter.me
        if (offer := self._presenter.offer) and not (before and words.offer(before, me) == offer):
            say(offer + (" Type yes or no." if self._presenter.choices.allows(Act.ANSWER) else ""))
        for countdown in countdowns(state):
            if not (before and countdown in countdowns(before)):
                say(describe(countdown, state, me, self._client.time_until))
        is_the_same = before and (before.claim_at, before.awaited) == (state.claim_at, state.awaited)
        was_said = before and is_the_same and will_wait(before, me, self._client.time_until)
        if (calm := will_wait(state, me, self._client.time_until)) and not (self._scripted or was_said):
            say(calm)
        if (free := free_to_leave(state, me)) and not (before and free_to_leave(before, me)):
            say(f"{free} Type leave.")

    async def _watch_for_a_claim(self) -> None:
        """A person is offered the claim to the win. A script makes it, or it would wait for ever."""
        client, offered = self._client, None
        while not client.ended:
            at = client.state.claim_at
            is_waiting = will_wait(client.state, self._presenter.me, client.time_until) and client.connected
            if at in (None, offered) or not is_waiting:
                self._changed.clear()
                await self._changed.wait()
            elif not self._presenter.choices.allows(Act.CLAIM):
                await asyncio.sleep(min(client.time_until(at or 0), _LOOK_AGAIN_AFTER))
            elif self._scripted:
                try:
                    await client.claim()
                except (Refused, Unreachable):
                    await asyncio.sleep(_LOOK_AGAIN_AFTER)
            else:
                offered = at
                say(f"You can wait, come back later, or type claim to {claim_in_words(client.state)}.")

    def needs_a_move(self) -> bool:
        return self._presenter.choices.allows(Act.MOVE)

    def _needs_a_move_or_is_over(self) -> bool:
        return self.needs_a_move() or self._client.state.result is not None

    def _needs_input(self) -> bool:
        state, me = self._client.state, self._presenter.me
        return self._needs_a_move_or_is_over() and (me is None or state.rematch_offer != me)

    async def obey(self, text: str, typed_at: float) -> None:
        presenter, client = self._presenter, self._client
        word, _, rest = text.partition(" ")
        exactly: dict[str, Command] = {
            "draw": (Act.OFFER_DRAW, lambda: presenter.offer_draw(client.state)),
            **dict.fromkeys(("accept", "yes", "y"), (Act.ANSWER, lambda: self._accept(typed_at))),
            **dict.fromkeys(("decline", "no", "n"), (Act.ANSWER, presenter.decline)),
            "resign": (Act.RESIGN, lambda: presenter.resign(client.state)),
            "rematch": (Act.REMATCH, lambda: self._rematch(typed_at)),
            "claim": (Act.CLAIM, client.claim),
            "bot": (Act.ADD_BOT, client.add_bot),
            "bot perfect": (Act.ADD_BOT, client.add_bot),
            "bot easy": (Act.ADD_BOT, lambda: client.add_bot("easy")),
            "hint": (Act.HINT, lambda: say(drawing.analysis(presenter.analysis))),
            "board": (None, self._show_all),
            "review": (Act.REVIEW, lambda: say(drawing.review(review_of(client.state)))),
            "games": (Act.LIST_GAMES, self._list_games),
            "mute": (None, lambda: self._mute(True)),
            "unmute": (None, lambda: self._mute(False)),
            "qr": (None, lambda: _show_qr_code(presenter.link)),
            **dict.fromkeys(("link", "link qr"), (None, lambda: self._show_personal_link(with_qr_code=bool(rest)))),
            "name": (Act.RENAME, lambda: say("Type your name after it, as in: name Ann")),
            "leave": (Act.LEAVE, presenter.leave),
            "help": (None, lambda: say(HELP)),
        }
        by_first_word: dict[str, Command] = {
            "name": (Act.RENAME, lambda: self._rename(rest)),
            "rematch": (Act.NEW_TERMS, lambda: presenter.rematch(typed_terms(rest))),
            "say": (Act.REACT, lambda: client.react(typed_reaction(rest))),
            "report": (Act.REPORT, lambda: self._report(rest.upper())),
            "hint": (Act.HINT, lambda: say(drawing.label(presenter.analysis, read_cell(rest)))),
            "review": (Act.LIST_GAMES, lambda: self._review_past(rest)),
        }
        command = exactly.get(text.lower()) or by_first_word.get(word.lower())
        await (self._do(*command) if command else self._move(text))

    async def _do(self, act: Act | None, action: Callable[[], Awaitable[object] | None]) -> None:
        if why_not := act and self._presenter.choices.why_not(act):
            say(why_not)
        elif pending := action():
            with self._presenter.unanswered.noting():
                await pending

    async def _rename(self, text: str) -> None:
        first, _, rest = text.partition(" ")
        marks = [mark for mark in MARKS if mark == first.upper() and rest and self._presenter.ON_ONE_DEVICE]
        await (self._presenter.rename(rest, marks[0]) if marks else self._presenter.rename(text))

    async def _report(self, answer: str) -> None:
        """Asks whom to report, or takes the answer. That is about the room as it was, as marks may have swapped."""
        if asked := self._report_questions.get(answer):
            self._report_questions = {}
            await self._presenter.report(*asked)
            return say(words.REPORTED)
        state = self._client.state
        self._report_questions = {each: (state, each) for each in self._presenter.choices.reportable}
        for each in self._presenter.choices.reportable:
            say(f"{words.report_question(state, each)} If so, type: report {each}")
        return None

    async def _accept(self, typed_at: float) -> None:
        await self._presenter.accept(self._client.state, typed_at, self._scripted)

    async def _rematch(self, typed_at: float) -> None:
        """Offers a rematch or accepts one. A script has read no terms, and counts on the marks swapping."""
        presenter = self._presenter
        if self._scripted:
            await presenter.rematch()
        elif presenter.another_try:
            presenter.next_game = presenter.another_try
            self._changed.set()
        else:
            await (self._accept(typed_at) if presenter.choices.allows(Act.ANSWER) else presenter.rematch())

    async def _await_the_store(self) -> None:
        """Waits for the state that the server sends once it can save, as a script's later moves depend on this one."""
        say("The server cannot save right now. Waiting for it...")
        stale = self._client.state
        await self._until(lambda: self._client.state is not stale)

    async def _move(self, text: str) -> None:
        cell = typed_cell(text, "Type help for the list.")
        while True:
            if self._scripted and self._client.mark:
                await self._until(self._needs_input)
            if self.needs_a_move() and cell not in self._client.state.empty_cells:
                return say(f"{cell} is taken. Choose an empty square.")
            try:
                return await self._do(Act.MOVE, lambda: self._presenter.move(cell))
            except Refused as refusal:
                if not (self._scripted and refusal.code == Code.UNAVAILABLE):
                    raise
            await self._await_the_store()
            if cell in self._client.state.moves:
                return None
