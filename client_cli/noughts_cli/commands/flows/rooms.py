"""The ways into a room."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from noughts.game.notation import quoted
from noughts.protocol.errors import Code, Refused
from noughts.protocol.names import printable
from noughts_cli.address import Address, invitation_in, read_invitation, usual_server
from noughts_cli.client import Client
from noughts_cli.client.arguments import read_clock
from noughts_cli.client.lookup import tournament_instead
from noughts_cli.client.place import new_token
from noughts_cli.commands.flows import tournaments
from noughts_cli.commands.flows.exits import reporting_exit
from noughts_cli.commands.flows.questions import agrees
from noughts_cli.errors import Problem, Unreachable, for_a_command
from noughts_cli.present.coach.starts import EXCHANGED, NextGame, Start
from noughts_cli.present.names import chosen_name, stated_name
from noughts_cli.present.output import has_a_person
from noughts_cli.present.room import words
from noughts_cli.present.room.presenter import RoomPresenter, patience
from noughts_cli.saved import files, records
from noughts_cli.saved.entries import Create, Entry, Join, QuickMatch
from noughts_cli.saved.progress import ProgressFile
from noughts_cli.saved.records import Saved, SavedPlace, SavedRequest, SavedSeat
from noughts_cli.saved.saver import Saver

Enter = Callable[[Client], Awaitable[object]]
_HOSTING = "You are the host, so this room ends when you quit."
_GONE = (
    Code.UNKNOWN_ROOM,
    Code.BAD_TOKEN,
    Code.ROOM_FULL,
    Code.UNKNOWN_TOURNAMENT,
    Code.ENTRY_CLOSED,
    Code.TOURNAMENT_FULL,
)


def play(
    server: str | None,
    name: str | None,
    mark: str | None,
    bot: str | None,
    clock: str | None,
    public: bool,
    start: Start,
    full_screen: bool,
) -> None:
    entry = Create(chosen_name(name), mark, bot, None if clock is None else _read_clock(clock), public, start.moves)
    address = Address.chosen(server)
    needs_one = server is None and (bot or has_a_person()) and not asyncio.run(_answers(address))
    if needs_one and bot:
        asyncio.run(_play_a_bot_here(entry, start, full_screen))
    elif needs_one and agrees(f"No server answers at {address}.\nHost one on your network, for as long as you play?"):
        asyncio.run(_host_a_friend(entry, start, full_screen))
    else:
        asyncio.run(_take_seat(address, entry, full_screen, start=start))


def play_next(wanted: NextGame, server: str | None, name: str | None) -> None:
    """A game that was chosen on the full screen."""
    try:
        play(server, name, None, wanted.bot, None, False, wanted.start, full_screen=True)
    except Unreachable as error:
        raise Problem(f"{for_a_command(error)} To play that position later: {wanted.start.command}") from None


def quick(server: str | None, name: str | None, full_screen: bool) -> None:
    asyncio.run(_take_seat(Address.chosen(server), QuickMatch(chosen_name(name)), full_screen))


def join(room: str, server: str | None, name: str | None, full_screen: bool) -> None:
    code, address = read_invitation(room, server)
    try:
        asyncio.run(_take_seat(address, Join(code, chosen_name(name)), full_screen))
    except Refused as refusal:
        if refusal.code == Code.UNKNOWN_ROOM:
            standing = asyncio.run(tournament_instead(refusal, address, code, room))
            return tournaments.join(address, standing, stated_name(name), full_screen)
        if refusal.code != Code.ROOM_FULL:
            raise
        # It may be full because one of its seats is this person's own.
        for saved in records.everything():
            is_own = (saved.room, saved.server) == (code, str(address)) and not files.is_in_use(saved.path)
            if is_own and _go_back(saved, None, full_screen):
                return None
        if not agrees(f"Room {code} is full. Watch it?"):
            raise Problem(f"Room {code} is full. To watch it: noughts watch {code}{address.option}") from None
        watch(room, server, full_screen)
    return None


def watch(room: str, server: str | None, full_screen: bool) -> None:
    code, address = read_invitation(room, server)
    try:
        asyncio.run(_enter_room(address, lambda client: client.watch(code), full_screen))
    except Refused as refusal:
        if refusal.code != Code.UNKNOWN_ROOM:
            raise
        asyncio.run(tournament_instead(refusal, address, code, room))
        asyncio.run(tournaments.watch(address, code, full_screen))


def resume(room: str | None, server: str | None, full_screen: bool) -> None:
    code = None if room is None else invitation_in(room).code
    gone = None
    for saved in records.everything():
        # Sent to another server, a request would take a second seat there.
        can_be_sent = not isinstance(saved, SavedRequest) or server is None or saved.server == str(Address.read(server))
        if can_be_sent and code in (None, saved.room):
            if _go_back(saved, server, full_screen):
                return
            gone = gone or _why_gone(saved)
    none = f"There is no saved game {f'or tournament with the code {quoted(code)}' if code else 'to resume'}."
    raise Problem(f"{gone or none} Start a game with: noughts play")


def _why_gone(saved: Saved) -> str:
    if isinstance(saved, SavedPlace):
        return f"Your place in tournament {saved.tournament} is gone: you were removed, or it has expired."
    return f"Your seat in room {saved.room} is gone: it was freed, or the room has ended."


def _go_back(saved: Saved, server: str | None, full_screen: bool) -> bool:
    """False if the seat is gone."""
    address = Address.read(server or saved.server)
    if isinstance(saved, SavedSeat):
        entering = _enter_room(
            address, lambda client: client.resume(saved.room, saved.token), full_screen, Saver(address)
        )
    elif isinstance(saved, SavedPlace):
        entering = tournaments.play(address, saved, full_screen)
    else:
        entering = _take_seat(address, saved.entry, full_screen, saved.token)
    try:
        asyncio.run(entering)
    except Refused as refusal:
        if refusal.code not in _GONE:
            raise
        # Another server knowing nothing of a seat is no reason to throw its token away.
        if server is None:
            records.forget(saved)
        return False
    return True


def list_public(server: str | None) -> None:
    address = Address.chosen(server)

    async def run() -> None:
        async with Client(str(address)) as client:
            listed = await client.list_rooms()
            if not (listed or await client.allows_strangers()):
                print(f"This server has no public rooms. Invite a friend with: noughts play{address.option}")
                return
        for state in listed:
            names = " v ".join(words.who(state, mark) for mark, player in state.players.items() if player)
            verb = "join" if state.status == "waiting" else "watch"
            print(f"{state.room}  {printable(state.status):<8}  {words.time_control(state):<7}  {names}")
            print(f"        noughts {verb} {state.room}{address.option}")
        if not listed:
            print(f"No public rooms just now. Open one with: noughts play --public{address.option}")

    asyncio.run(run())


def _read_clock(text: str) -> tuple[float, float]:
    clock = read_clock(text)
    if clock is None or not (5 <= clock[0] <= 3600 and clock[1] <= 60):
        advice = "Give 5 to 3600 seconds for each side, plus up to 60 a move, as in 60+2."
        raise Problem(f"{quoted(text)} is not a clock. {advice}", 2)
    return clock


async def _answers(address: Address) -> bool:
    try:
        async with Client(str(address)):
            return True
    except Unreachable:
        return False


async def _play_a_bot_here(entry: Create, start: Start, full_screen: bool) -> None:
    from noughts_cli.commands.flows import own_server

    usual = usual_server() and Address.chosen(None)
    news = f"NOUGHTS_SERVER ({usual}) does not answer, so this game is on a throwaway server." if usual else ""
    async with own_server.running(own_server.FOR_A_BOT) as address:
        await _enter_room(address, _unsaved(entry), full_screen, start=start, throwaway=True, welcome=news)


async def _host_a_friend(entry: Create, start: Start, full_screen: bool) -> None:
    from noughts_cli.commands.flows import network, own_server

    async with own_server.running(own_server.FOR_THE_NETWORK) as address:
        hosted_at = Address(network.network_address(), address.port)
        await _enter_room(
            address, _unsaved(entry), full_screen, start=start, throwaway=True, welcome=_HOSTING, hosted_at=hosted_at
        )


def _unsaved(entry: Entry) -> Enter:
    return lambda client: entry.send(client, new_token())


async def _take_seat(
    address: Address, entry: Entry, full_screen: bool, token: str | None = None, start: Start | None = None
) -> None:
    saver = Saver(address)
    await _enter_room(address, lambda client: saver.enter(client, entry, token), full_screen, saver, start)


async def _enter_room(
    address: Address,
    enter: Enter,
    full_screen: bool,
    saver: Saver | None = None,
    start: Start | None = None,
    throwaway: bool = False,
    welcome: str = "",
    hosted_at: Address | None = None,
) -> None:
    """A room, and then the game that is chosen from its review, if one is."""
    async with Client(str(address), patience=patience(), pace=False) as client:
        await enter(client)
        presenter = RoomPresenter(client, hosted_at or address, saver, ProgressFile(files.home()), throwaway=throwaway)
        presenter.is_hosting = hosted_at is not None
        presenter.welcome = f"{welcome} {_about_the_start(start, client.state.given)}".strip()
        try:
            wanted = await _run_mode(presenter, full_screen)
            name = words.name(client.state, client.mark) if client.mark else chosen_name(None)
        finally:
            if presenter.is_hosting:
                # Or else the friend would wait for a game that cannot go on.
                client.on_change = None
                with suppress(Refused):
                    await client.leave()
    if wanted is None:
        return
    entry = Create(name, bot=wanted.bot, start=wanted.start.moves)
    if throwaway:
        await _enter_room(address, _unsaved(entry), full_screen, start=wanted.start, throwaway=True)
    else:
        await _take_seat(address, entry, full_screen, start=wanted.start)


def _about_the_start(start: Start | None, given: int) -> str:
    if start and given != len(start.moves):
        return "This server cannot start from a position, so the board is empty."
    return EXCHANGED if start and start.moves and start.first == "O" else ""


async def _run_mode(presenter: RoomPresenter, full_screen: bool) -> NextGame | None:
    wanted = None
    with reporting_exit(presenter, presenter.client):
        if full_screen:
            from noughts_cli.screens.game import show

            wanted = await show(presenter)
        else:
            from noughts_cli.lines.game import LineGame

            await LineGame(presenter).run()
        presenter.goes_elsewhere = wanted is not None
    return wanted
