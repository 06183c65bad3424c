"""The ways into a tournament: `noughts join`, `watch` and `resume`."""

import asyncio
from collections.abc import Mapping
from contextlib import closing

from msgspec.structs import replace

from noughts.protocol.errors import Code, Refused
from noughts.protocol.names import printable
from noughts.protocol.replies import HeldPlace
from noughts_cli.address import Address
from noughts_cli.client import Standing, Tournament
from noughts_cli.client.connection import new_token
from noughts_cli.commands.flows.questions import agrees, another_name, ask_for_name, required_name
from noughts_cli.commands.flows.visits import run_until_exit
from noughts_cli.errors import Problem
from noughts_cli.plain.tournament import PlainTournament
from noughts_cli.present import names
from noughts_cli.present.output import say
from noughts_cli.present.room.presenter import patience
from noughts_cli.present.tournament import words
from noughts_cli.present.tournament.presenter import TournamentPresenter
from noughts_cli.saved import files, records, unanswered
from noughts_cli.saved.files import FORMAT
from noughts_cli.saved.progress import ProgressFile
from noughts_cli.saved.records import SavedPlace
from noughts_cli.saved.saver import Saver, look_up

_LOOK_WITHIN = 30.0
_NO_WAY_IN = (Code.ENTRY_CLOSED, Code.TOURNAMENT_FULL)
NO_PLACE = (*_NO_WAY_IN, Code.BAD_TOKEN, Code.UNKNOWN_TOURNAMENT)


def join(address: Address, standing: Standing, name: str | None, full_screen: bool) -> str:
    place = _place_for(address, standing, name)
    try:
        return asyncio.run(play(address, place, full_screen))
    except Refused as refusal:
        if refusal.code == Code.NAME_REFUSED:
            return join(address, standing, another_name(place.name, refusal), full_screen)
        if refusal.code == Code.BAD_TOKEN:
            raise Problem(f"{refusal} To enter as a new player, run the command again.") from None
        if refusal.code in _NO_WAY_IN:
            raise Problem(f"{refusal} {_how_to_watch(address, standing.code)}") from None
        raise


def place_for_link(
    address: Address, code: str, key: str, linked: HeldPlace, own: Mapping[SavedPlace, object]
) -> SavedPlace:
    """The place to save for a personal link. `own` has the saved places there, and what each holds."""
    if linked.name is None:
        raise Problem(f"That is the host's link. To host, open it in a browser. {_how_to_watch(address, code)}")
    same = next((place for place, held in own.items() if held == linked), None)
    if own and not same:
        other = f"This computer has another place in tournament {code}, as {printable(next(iter(own)).name)}."
        if not agrees(f"{other} It will be kept.\nPlay as {printable(linked.name)} from now on?", by_default=False):
            raise Problem(f"{other} The link was not used. To go back: noughts resume {code}")
    place = same or SavedPlace(FORMAT, str(address), code, linked.name, key)
    return replace(place, server=str(address), token=key, nonce=new_token())


def _saved_places(address: Address, code: str, is_hidden: bool) -> list[SavedPlace]:
    places = [each for each in records.everything() if isinstance(each, SavedPlace)]
    return [each for each in places if (each.room, each.server, each.is_hidden) == (code, str(address), is_hidden)]


def _place_for(address: Address, standing: Standing, name: str | None) -> SavedPlace:
    """The place to enter with. People who share a computer are told apart by name.

    With no name, the place is that of whoever was last here and is not now.
    """
    # A hidden place counts only if the server knows it again.
    asyncio.run(look_up(_saved_places(address, standing.code, is_hidden=True), within=_LOOK_WITHIN))
    own = _saved_places(address, standing.code, is_hidden=False)
    if name is None and own and not files.is_in_use(own[0].path):
        return own[0]
    if name is None and not (own or standing.open):
        raise Problem(f"This tournament is closed to new players. {_how_to_watch(address, standing.code)}")
    if name is None:
        print(f"This is {words.title(standing)}")
    try:
        name = ask_for_name() if name is None else required_name(name)
    except ValueError as error:
        raise Problem(str(error), 2) from None
    new = SavedPlace(FORMAT, str(address), standing.code, name, new_token())
    return next((each for each in own if each.name.casefold() == name.casefold()), new)


def _how_to_watch(address: Address, code: str) -> str:
    return f"To see the standings: noughts watch {code}{address.option}"


async def play(address: Address, place: SavedPlace, full_screen: bool) -> str:
    with closing(Saver(address)) as saver:
        async with Tournament(str(address), patience=patience(), pace=False) as tournament:
            is_new = not place.path.exists()
            # On disk before it is sent, so that nothing can leave a place to which no file leads.
            saver.keep_only(place)
            try:
                await _enter(tournament, place)
            except Refused as refusal:
                if refusal.code in (*NO_PLACE, Code.NAME_REFUSED):
                    saver.let_go(for_good=is_new)
                if refusal.code == Code.BAD_TOKEN and not (place.is_hidden or place.nonce):
                    names.forget(place.name)
                raise
            presenter = TournamentPresenter(tournament, address, place, saver, ProgressFile(files.home()))
            return await _run_mode(presenter, full_screen)


async def _enter(tournament: Tournament, place: SavedPlace) -> None:
    try:
        # A hidden place, or a link's, is only asked for. With its name, it would be taken afresh.
        name = None if place.is_hidden or place.nonce else place.name
        await tournament.enter(place.tournament, name=name, token=place.token, nonce=place.nonce)
    except Refused as refusal:
        if refusal.code != Code.NAME_REFUSED:
            raise
        # One who entered before the name was forbidden keeps their place.
        try:
            await tournament.enter(place.tournament, token=place.token)
        except Refused as second:
            if second.code not in (Code.BAD_TOKEN, Code.BAD_REQUEST):
                raise
            raise refusal from None


async def watch(address: Address, code: str, full_screen: bool) -> str:
    async with Tournament(str(address), patience=patience(), pace=False) as tournament:
        await tournament.watch(code)
        return await _run_mode(TournamentPresenter(tournament, address), full_screen)


async def _run_mode(presenter: TournamentPresenter, full_screen: bool) -> str:
    if notes := unanswered.take_notes():
        say(notes)
    if not full_screen:
        return await run_until_exit(PlainTournament(presenter).run(), presenter, presenter.tournament)
    from noughts_cli.screens.tournament import show_tournament

    return await run_until_exit(show_tournament(presenter), presenter, presenter.tournament)
