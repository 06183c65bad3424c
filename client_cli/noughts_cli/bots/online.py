"""A bot on a server: `bot host`, `bot join` for a room or a tournament, and `play --bot FILE`."""

import asyncio
import math
import shlex
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, aclosing, asynccontextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NoReturn

from msgspec.structs import replace

from noughts.game.board import OTHER, Board, Mark, board_of
from noughts.game.solver import outlook
from noughts.protocol.errors import Code
from noughts.protocol.names import MAX_NAME, read_name
from noughts_cli.address import Address, read_invitation
from noughts_cli.bots import MAX_GAMES
from noughts_cli.bots.faults import Fault
from noughts_cli.bots.process import Bot, FileBot
from noughts_cli.client import Client, Refused, State, Tournament, Unreachable
from noughts_cli.client.connection import TEMPORARY
from noughts_cli.client.room import ends_a_pairing
from noughts_cli.client.tournament import tournament_instead
from noughts_cli.errors import Problem, for_a_command
from noughts_cli.present.output import say
from noughts_cli.present.room import words
from noughts_cli.present.room.choices import played
from noughts_cli.present.room.games import game_of, review_command
from noughts_cli.present.room.one_device import catch_up
from noughts_cli.present.tournament.words import summary, table, title

# After a game, the seconds to wait for a rematch: from an opponent who is there, and from one who is offline.
WAIT_FOR_REMATCH, WAIT_FOR_RETURN = 60.0, 15.0
_PAUSE_AFTER_REFUSAL = 0.25
_TRY_AGAIN_AFTER = 1.0
_LEAVE_WITHIN = 3.0


async def run_host(file: str, server: str | None, name: str | None, time_limit: float) -> None:
    address, name = Address.chosen(server), _name(name, file)
    # A file that cannot be loaded is found out before anyone sits down.
    async with FileBot(file, time_limit):
        pass
    try:
        await host(address, name, lambda: aclosing(FileBot(file, time_limit, shows="each move")))
    except asyncio.CancelledError:
        say("Stopped.")
    except ExceptionGroup as errors:
        if not isinstance(refusal := errors.exceptions[0], Refused):
            raise
        if refusal.code == Code.NO_STRANGERS:
            command = f"noughts bot join {shlex.quote(file)} CODE{address.option}"
            raise Problem(f"This server has no public rooms. Open a room yourself, and then run: {command}") from None
        raise refusal from None


async def host(address: Address, name: str, new_bot: Callable[[], AbstractAsyncContextManager[Bot]]) -> None:
    """Keeps one public room open until it is cancelled, and plays all comers. Each room has a bot of its own."""
    free_rooms = asyncio.Semaphore(MAX_GAMES)

    async def serve_one(needs_another: asyncio.Event) -> None:
        client = Client(str(address), patience=math.inf)
        try:
            await _open_room(client, name)
            code, public = client.state.room, address.in_public(client.site)
            say(f"Room {code} is open: {public.link(code)} or noughts join {code}{public.option}")
            async for state in client.states():
                if state.status != "waiting":
                    break
            needs_another.set()
            async with new_bot() as bot:
                await play_room(client, bot)
            if client.ended:
                say(f"Room {code} has ended. {client.ended}")
        finally:
            await _depart(client)
            free_rooms.release()

    async with asyncio.TaskGroup() as rooms:
        while True:
            if free_rooms.locked():
                say(f"{MAX_GAMES} rooms are in use. The next opens when one of them is done.")
            await free_rooms.acquire()
            rooms.create_task(serve_one(needs_another := asyncio.Event()))
            await needs_another.wait()


async def _open_room(client: Client, name: str) -> None:
    last_said = None
    while True:
        try:
            await client.create(name=name, mark="random", public=True, program=True)
            return
        except (Refused, Unreachable) as error:
            if isinstance(error, Refused) and error.code not in TEMPORARY:
                raise
            if for_a_command(error) != last_said:
                last_said = for_a_command(error)
                say(f"{last_said} Trying again until it works.")
        await asyncio.sleep(_TRY_AGAIN_AFTER)


async def run_join(file: str, room: str, server: str | None, name: str | None, time_limit: float) -> None:
    (code, address), name = read_invitation(room, server), _name(name, file)
    async with FileBot(file, time_limit, shows="each move") as bot:
        try:
            await _join_room(address, code, name, bot)
        except Refused as refusal:
            if refusal.code != Code.UNKNOWN_ROOM:
                raise
            await tournament_instead(refusal, address, code, room)
            await _play_tournament(address, code, name, bot)


async def _join_room(address: Address, code: str, name: str, bot: FileBot) -> None:
    client = Client(str(address))
    try:
        await client.join(code, name=name, program=True)
        link = address.in_public(client.site).link(code)
        say(f"Playing in room {code} as {client.mark}. To watch: {link}")
        await play_room(client, bot, on_fault=_give_up)
        if client.ended:
            raise Problem(client.ended)
    finally:
        await _depart(client)


def _give_up(fault: Fault) -> NoReturn:
    """Ends the command, as the bot's author is at hand to mend it. Leaving the room resigns."""
    raise fault


async def _play_tournament(address: Address, code: str, name: str, bot: Bot) -> None:
    """Plays a whole tournament. A fault of the bot's costs it one game, and not its place."""
    tournament, faults = Tournament(str(address)), 0

    def on_fault(fault: Fault) -> None:
        nonlocal faults
        faults += 1
        fault.show()

    try:
        standing = await tournament.enter(code, name=name, program=True)
        say(f"Playing in {title(standing)}\n{summary(standing, tournament.player)}")
        async for client in tournament.rooms():
            await play_room(client, bot, on_fault=on_fault)
        if tournament.ended:
            raise Problem(tournament.ended)
        say(table(tournament.standing, tournament.player))
        say(summary(tournament.standing, tournament.player))
    finally:
        await _depart(tournament)
    if faults:
        raise Problem(f"The bot failed in {faults} of its games.")


@asynccontextmanager
async def own_opponent(
    file: str, time_limit: float, address: Address, person: Client, full_screen: bool
) -> AsyncIterator[None]:
    """A bot in the free seat of its author's room, for `play --bot FILE`. Its faults wait for a full screen's end."""
    client, faults = Client(str(address)), list[Fault]()
    try:
        async with FileBot(file, time_limit, shows="nothing" if full_screen else "each move") as bot:
            await client.join(person.state.room, name=_name(None, file), program=True)
            await catch_up(person, client)
            on_fault = faults.append if full_screen else Fault.show
            playing = asyncio.create_task(play_room(client, bot, on_fault=on_fault, against_author=True))
            try:
                yield
            finally:
                playing.cancel()
                with suppress(asyncio.CancelledError, Unreachable):
                    await playing
    except Fault as fault:
        raise Problem(fault.summary) from None
    finally:
        person.on_change = None
        await _depart(client)
        for each in faults:
            each.show()


async def _depart(client: Client | Tournament) -> None:
    """Gives the place up if the server answers soon, so that nobody waits for a bot that has gone."""
    try:
        with suppress(Refused, Unreachable, TimeoutError):
            async with asyncio.timeout(_LEAVE_WITHIN):
                await client.leave()
    finally:
        await client.close()


def _name(name: str | None, file: str) -> str:
    try:
        return read_name(Path(file).stem[:MAX_NAME] if name is None else name)
    except ValueError as error:
        raise Problem(str(error), 2) from None


async def play_room(
    client: Client, bot: Bot, *, on_fault: Callable[[Fault], None] = Fault.show, against_author: bool = False
) -> None:
    """Plays for a client that has a seat and an opponent, and prints a line for each game that ends.

    It returns when the opponent has gone or wants no more, when the room is lost, or when a tournament's room has
    had both its games. It neither leaves the room nor closes the bot, and may be cancelled. A fault of the bot's goes
    to `on_fault`, and resigns that game. Raises Unreachable if the client gives up on its server.
    Against its author, who is at this terminal, it prints no line and waits for a rematch however long that takes.
    """
    seen: State | None = None
    wait, reported, is_ready = _Wait(), 0, False
    while (state := await _next_state(client, seen, wait.ends_at)) and (mark := client.mark):
        seen, opponent = state, state.players[OTHER[mark]]
        if state.game - 1 > reported and not against_author:
            await _report_unseen(client, state, mark, after=reported)
            reported = state.game - 1
        if state.result and state.game != reported and not against_author:
            reported = state.game
            _report(state, mark)
        if opponent is None or ends_a_pairing(state) or (state.result and opponent.left):
            return
        if not against_author:
            wait.update(state, opponent.online)
        try:
            if state.match and state.result and not is_ready:
                # Two programs need no pause between their games. It is said once, as it may be declined.
                is_ready = True
                await client.rematch()
            else:
                await _act(client, bot, mark, on_fault)
        except Refused:
            # The game has moved on, or the server cannot save just now. Either way, look again.
            await asyncio.sleep(_PAUSE_AFTER_REFUSAL)
            seen = None


class _Wait:
    """The deadline for a rematch. Nothing but a new game puts that off, or the opponent's coming back."""

    def __init__(self) -> None:
        self.ends_at: float | None = None
        self._game, self._at_the_latest = 0, 0.0

    def update(self, state: State, opponent_is_online: bool) -> None:
        now = asyncio.get_running_loop().time()
        if state.result is None or state.match:
            self.ends_at = None
            return
        if self.ends_at is None or state.game != self._game:
            self._game, self._at_the_latest = state.game, now + WAIT_FOR_REMATCH
            self.ends_at = self._at_the_latest
        self.ends_at = self._at_the_latest if opponent_is_online else min(self.ends_at, now + WAIT_FOR_RETURN)


async def _next_state(client: Client, seen: State | None, by: float | None) -> State | None:
    """The state after `seen`, or None if the room is lost or nothing changes in time."""
    with suppress(TimeoutError):
        async with asyncio.timeout_at(by):
            async for state in client.states():
                if state is not seen:
                    return state
    return None


async def _act(client: Client, bot: Bot, mark: Mark, on_fault: Callable[[Fault], None]) -> None:
    state = client.state
    board = board_of(state.board, "X")
    if state.rematch_offer == OTHER[mark]:
        await client.rematch(state.rematch_terms)
    elif state.draw_offer == OTHER[mark]:
        await (client.accept_draw() if _takes_a_draw(board, mark) else client.decline_draw())
    elif state.turn == mark:
        try:
            cell = await bot.choose(board)
        except Fault as fault:
            on_fault(fault)
            if _is_still(client, state):
                await client.resign()
        else:
            if _is_still(client, state):
                await client.move(cell)


def _is_still(client: Client, asked: State) -> bool:
    """Whether the position is still the one asked about. While the bot thinks, another game may begin."""
    now = client.state
    return (now.game, now.moves, now.turn) == (asked.game, asked.moves, asked.turn)


def _takes_a_draw(board: Board, mark: Mark) -> bool:
    """Whether the bot has nothing to play for. Otherwise anyone could have half a point for the asking."""
    is_lost = outlook(board) == ("loss" if board.turn == mark else "win")
    return is_lost or not _could_win(board, mark)


@cache
def _could_win(board: Board, mark: Mark) -> bool:
    return board.winner == mark or any(_could_win(board.play(cell), mark) for cell in board.legal_moves())


async def _report_unseen(client: Client, state: State, mark: Mark, after: int) -> None:
    """Reports games whose end no state showed, as when a tournament's host cuts a pairing short."""
    with suppress(Refused):
        for past in await client.list_games():
            if after < past.game < state.game:
                is_swapped = (state.game - past.game) % 2
                players = {OTHER[each] if is_swapped else each: player for each, player in state.players.items()}
                result = game_of(past).result or past.result
                end = replace(state, game=past.game, moves=past.moves, result=result, players=players)
                _report(replace(end, turn=None, match=None), OTHER[mark] if is_swapped else mark)


def _report(state: State, mark: Mark) -> None:
    review = f" {review_command(game_of(state))}" if played(state) else ""
    heading = f"{state.room}, game {state.game}, against {words.who(state, OTHER[mark])}"
    say(f"{heading}: {words.status(state, None)}{review}")
