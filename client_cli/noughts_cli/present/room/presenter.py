"""A person's time in a room, as both terminal modes see it: its updates, its links and what is saved."""

import asyncio
import math
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from noughts.game.analysis import Analysis, analyze
from noughts.game.board import MARKS, OTHER, Cell, Mark, board_of, put
from noughts.protocol.errors import Code, Refused
from noughts.protocol.invitations import personal_link
from noughts.protocol.replies import FinishedGame, State, Terms
from noughts_cli.address import Address
from noughts_cli.client import Client
from noughts_cli.client.room_changes import ROOM_CHANGES
from noughts_cli.errors import Unreachable, for_a_command
from noughts_cli.present import names
from noughts_cli.present.coach.starts import NextGame, Start
from noughts_cli.present.room import words
from noughts_cli.present.room.choices import BOTH_OFFERED, Act, Choices, is_untouched
from noughts_cli.present.room.games import game_of, review_of
from noughts_cli.present.room.updates import Bell, OfferWatch, updates
from noughts_cli.saved.progress import ProgressFile
from noughts_cli.saved.records import QuickMatch
from noughts_cli.saved.saver import Saver
from noughts_cli.saved.unanswered import Unanswered

_NOT_SAVED, _MAYBE_NOT_SAVED = "Your report was not saved.", "Your report may not have been saved."
_DESERTED = "Connection lost. If your opponent was the host, the room ended when they left, and you can quit."


def patience() -> float:
    """The seconds for which to reconnect. A person can see that and quit, but a script must not hang for ever."""
    return math.inf if sys.stdin.isatty() else 120


@dataclass(eq=False)
class RoomPresenter:
    ON_ONE_DEVICE = False

    client: Client
    address: Address
    saver: Saver | None = None
    progress: ProgressFile | None = None
    throwaway: bool = False
    """Whether the server ends with the command, so that its seat has no `saver` and its games have no links."""
    is_hosting: bool = False
    welcome: str = ""
    """Something to say once, on the way in."""
    next_game: NextGame | None = None
    """The game that the person has chosen to go on to."""
    who: words.Who = words.who
    on_change: Callable[[State, list[str]], None] = lambda before, said: None
    on_bell: Callable[[], None] = lambda: None
    on_reaction: Callable[[Mark, str], None] = lambda mark, words: None

    def __post_init__(self) -> None:
        self.address, self.unanswered = self.address.in_public(self.client.site), Unanswered(self.client)
        self.leaving = self.is_muted = self._is_deserted = self._is_offering_a_draw = False
        self._drawn_games: set[int] = set()
        self._bell, self._offers = Bell(time.monotonic), OfferWatch(self.client.state)
        self._state, self._connected = self.client.state, True
        self.client.on_change = self._changed
        self._save()

    @property
    def join_command(self) -> str:
        return f"noughts join {self.client.state.room}{self.address.option}"

    @property
    def link(self) -> str:
        return self.address.link(self.client.state.room)

    @property
    def has_a_personal_link(self) -> bool:
        """Whether another device could take up the seat. In a tournament, the link is for the whole place."""
        is_out_of_reach = self.throwaway and not self.is_hosting
        return bool(self.client.ticket) and not (is_out_of_reach or self.client.state.match or self.ON_ONE_DEVICE)

    async def personal_link(self) -> str:
        return personal_link(self.link, await self.client.create_link())

    def link_to(self, game: State | FinishedGame) -> str | None:
        return None if self.throwaway else self.address.site + game_of(game).link

    @property
    def me(self) -> Mark | None:
        """The side that is called "you"."""
        return self.client.mark

    @property
    def is_inviting(self) -> bool:
        return self.client.state.status == "waiting" and not self.client.state.quick

    @property
    def is_playing(self) -> bool:
        return bool(self.client.mark and self.client.state.turn)

    @property
    def choices(self) -> Choices:
        state, me = self.client.state, self.client.mark
        offers_cross = self._is_offering_a_draw and state.draw_offer not in (None, me)
        return Choices(state, me, self.client.time_until, offers_cross)

    @property
    def analysis(self) -> Analysis:
        return analyze(board_of(self.client.state.board, "X"))

    @property
    def offer(self) -> str | None:
        if self.choices.offers_cross:
            return BOTH_OFFERED
        return None if self.ON_ONE_DEVICE else words.offer(self.client.state, self.me)

    @property
    def another_try(self) -> NextGame | None:
        """The same position against the same bot. It takes a new room, because a rematch would swap the marks."""
        state, opponent = self.client.state, self.choices.theirs
        took_it_on = state.given and not (state.match or state.sharp) and self.me == MARKS[state.given % 2]
        if took_it_on and opponent and opponent.bot:
            return NextGame(Start(state.moves[: state.given]), opponent.bot)
        return None

    @property
    def suggests_terms(self) -> bool:
        """Whether to suggest other terms, as after two draws in a row."""
        state = self.client.state
        is_in_a_rut = {state.game - 1, state.game} <= self._drawn_games and not state.sharp
        return is_in_a_rut and not state.rematch_offer and self.choices.allows(Act.NEW_TERMS)

    @property
    def reconnecting(self) -> str:
        return _DESERTED if self._is_deserted else words.reconnecting(self.client.state, self.me)

    async def recall_draws(self) -> None:
        """Fetches the earlier draws, as friends who play a move a day open the room anew for each."""
        if self.client.state.draws and self.client.state.game > 1:
            with suppress(Refused):
                self._drawn_games |= {each.game for each in await self.client.list_games() if not each.result.winner}

    async def move(self, cell: Cell) -> None:
        await self.client.move(cell)

    async def offer_draw(self, shown: State) -> None:
        self._require_game(shown, "offer_draw")
        self._is_offering_a_draw = True
        try:
            await self.client.offer_draw()
        finally:
            self._is_offering_a_draw = False

    async def resign(self, shown: State) -> None:
        self._require_game(shown, "resign")
        await self.client.resign()

    def _require_game(self, shown: State, kind: str, **fields: str) -> None:
        """Refuses a request for an earlier game, as a question may stay open until the marks have swapped."""
        if shown.game != self.client.state.game:
            raise Refused(Code.STALE, f"{ROOM_CHANGES[kind].not_done.format_map(fields)} Another game has begun since.")

    async def rematch(self, terms: Terms | None = None) -> None:
        await self.client.rematch(terms)

    async def accept(self, shown: State, typed_at: float | None = None, by_a_script: bool = False) -> None:
        """Accepts the offer that was shown. `typed_at` is for a command that may have waited behind others."""
        is_unread = self._offers.was_unread(typed_at or time.monotonic(), by_a_script)
        if is_unread or (shown.game, shown.rematch_terms) != (self.client.state.game, self.client.state.rematch_terms):
            raise Refused(Code.STALE, "The offer has just changed. Read it again before you accept.")
        await (self.client.rematch(shown.rematch_terms) if shown.result else self.client.accept_draw())

    async def decline(self) -> None:
        await (self.client.decline_rematch() if self.client.state.result else self.client.decline_draw())

    async def rename(self, name: str, mark: Mark | None = None) -> None:
        """Renames the player. Only on one device is there a `mark` to choose."""
        await self.client.rename(name)
        names.note(name, names.use_in(self.client.state))

    async def report(self, shown: State, mark: Mark) -> None:
        """Reports whoever had `mark` in `shown`. Until the room's first move, a seat can pass to someone else."""
        player, now = shown.players[mark], self.client.state
        assert player
        is_same = any(each and (each.seat, each.name) == (player.seat, player.name) for each in now.players.values())
        if shown.room != now.room or (is_untouched(shown) and not is_same):
            raise Refused(Code.STALE, f"{_NOT_SAVED} That player has left or changed their name.")
        try:
            await self.client.report_player(player.seat)
        except Refused as refusal:
            outcome = _MAYBE_NOT_SAVED if refusal.code == Code.UNAVAILABLE else _NOT_SAVED
            raise Refused(refusal.code, f"{outcome} {refusal.message}") from None
        except Unreachable as error:
            raise Unreachable(f"{_MAYBE_NOT_SAVED} {for_a_command(error)}") from None
        except asyncio.CancelledError as error:
            error.add_note(_MAYBE_NOT_SAVED)
            raise

    async def leave(self) -> None:
        self.leaving = True
        try:
            await self.client.leave()
        except Exception:
            self.leaving = False
            raise

    def exit_message(self) -> str | None:
        client = self.client
        if client.ended:
            return client.ended
        if self.is_hosting:
            return "You were the host, so the room has ended."
        if self.saver and client.ticket:
            may_have = any(ROOM_CHANGES[kind].maybe_not_done in self.unanswered.notes for kind in ("resign", "leave"))
            still = "" if client.state.result or may_have else "You have not resigned. "
            room = client.state.room
            return f"{still}To go back to room {room}: noughts resume{f' {room}' if self.next_game else ''}"
        return None

    def _save(self) -> None:
        state, me = self.client.state, self.me
        if state.result and not state.result.winner:
            self._drawn_games.add(state.game)
        if self.saver and self.client.ticket:
            # The server may move a seek to another room, to which only the same request then leads.
            seek = QuickMatch(words.name(state, me)) if me and state.quick and state.status == "waiting" else None
            self.saver.keep(self.client.ticket, seek)
        elif self.saver:
            self.saver.let_go(for_good=self.leaving)
        if self.progress and me and state.result:
            boards = [put(it.board, it.cell, ".") for it in review_of(state).moves if it.mistake and it.mark == me]
            self.progress.note_mistakes(f"{state.room}.{state.game}.{me}", boards)

    def _changed(self) -> None:
        client = self.client
        before, self._state = self._state, client.state
        said = self._updates(before)
        self._offers.note(client.state)
        if self.me:
            was, opponent = before.players[OTHER[self.me]], client.state.players[OTHER[self.me]]
            self._is_deserted = opponent.left if opponent else self._is_deserted or bool(was and not before.quick)
        if client.connected != self._connected and not client.ended:
            self._connected = client.connected
            said.insert(0, "Reconnected." if client.connected else self.reconnecting)
        self._save()
        if self._bell.rings(before, client.state, self.me):
            self.on_bell()
        self.on_change(before, said)
        self._pass_reaction_on(before)

    def _updates(self, before: State) -> list[str]:
        return updates(before, self.client.state, self.me, self.who)

    def _pass_reaction_on(self, before: State) -> None:
        state = self.client.state
        if (latest := state.reaction) and latest != before.reaction and before.room == state.room:
            for mark, player in state.players.items():
                if player and player.seat == latest.seat and (mark == self.me or not self.is_muted):
                    self.on_reaction(mark, words.reaction(latest.reaction))
