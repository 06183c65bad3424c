"""The ways back to a seat: one that this terminal has saved, or one that a personal link brings."""

import asyncio
from collections.abc import Iterator

from noughts.game.notation import quoted
from noughts.protocol.errors import Code, Refused
from noughts.protocol.invitations import ONE_USE
from noughts.protocol.names import ANONYMOUS
from noughts.protocol.replies import HeldPlace, HeldSeat
from noughts_cli.address import Address, invitation_in
from noughts_cli.client.connection import new_token
from noughts_cli.client.socket import list_held
from noughts_cli.commands.flows import tournaments
from noughts_cli.commands.flows.questions import agrees, name_for
from noughts_cli.commands.flows.visits import Visit
from noughts_cli.errors import Problem
from noughts_cli.present.names import Use
from noughts_cli.present.output import has_a_person
from noughts_cli.saved import files, records
from noughts_cli.saved.files import FORMAT
from noughts_cli.saved.records import Join, QuickMatch, Saved, SavedPlace, SavedRequest, SavedSeat
from noughts_cli.saved.saver import Saver, look_up

_GONE = (Code.UNKNOWN_ROOM, Code.ROOM_FULL, *tournaments.NO_PLACE)


def resume(room: str | None, server: str | None, full_screen: bool) -> str:
    invitation = None if room is None else invitation_in(room)
    if invitation and invitation.key is not None:
        return _open_link(Address.chosen(invitation.server or server), invitation.code, invitation.key, full_screen)
    code, gone = invitation.code if invitation else None, None
    for saved in _candidates(code, server):
        # Sent to another server, a request would take a second seat there.
        if not isinstance(saved, SavedRequest) or server is None or saved.server == str(Address.read(server)):
            if (said := go_back(saved, server, full_screen)) is not None:
                return said
            gone = gone or _why_gone(saved)
    none = f"There is no saved game {f'or tournament with the code {quoted(code)}' if code else 'to resume'}."
    raise Problem(f"{gone or none} Start a game with: noughts play")


def _candidates(code: str | None, server: str | None) -> Iterator[Saved]:
    """The records to try. Hidden ones come last: all with a `code`, and else those that the server knows again."""
    everything = [each for each in records.everything() if code in (None, each.room)]
    yield from (each for each in everything if not each.is_hidden)
    hidden = [each for each in everything if each.is_hidden]
    if code is None:
        asyncio.run(look_up(hidden, server))
        paths = {each.path for each in hidden}
        hidden = [each for each in records.everything() if each.path in paths and not each.is_hidden]
    yield from hidden


def _why_gone(saved: Saved) -> str:
    if isinstance(saved, SavedPlace):
        return (
            f"Your place in tournament {saved.tournament} is gone: the host removed or moved it, "
            "or the tournament was deleted or was too old to keep."
        )
    return f"Your seat in room {saved.room} is gone. Someone freed it, or the room has closed."


def go_back(saved: Saved, server: str | None, full_screen: bool) -> str | None:
    """Returns to a saved seat or place. Gives the exit message, or None if it is gone."""
    address = Address.read(server or saved.server)
    saved = _under_the_present_name(saved, address)
    if isinstance(saved, SavedSeat):
        visit, saver = Visit(address, full_screen, other_token=saved.other_token), Saver(address, saved.other_token)
        entering = visit.enter(lambda client: client.resume(saved.room, saved.token), saver)
    elif isinstance(saved, SavedPlace):
        entering = tournaments.play(address, saved, full_screen)
    else:
        entering = Visit(address, full_screen).take_seat(saved.request, saved.token)
    try:
        return asyncio.run(entering)
    except Refused as refusal:
        if refusal.code not in _GONE:
            raise
        if server is None:
            records.set_hidden(saved, True)
        return None


def _under_the_present_name(saved: Saved, address: Address) -> Saved:
    """The record to resume. A paused quick match would keep its old name, so after a change a new one replaces it."""
    its_files = [each for each in records.everything() if each.token == saved.token and not files.is_in_use(each.path)]
    seeks = [it.request for it in its_files if isinstance(it, SavedRequest) and isinstance(it.request, QuickMatch)]
    if not (seeks and has_a_person()):
        return saved
    name = name_for(Use.STRANGERS, None)
    if (name or ANONYMOUS) == (seeks[0].name or ANONYMOUS):
        return saved
    seats = [(each.room, each.token) for each in its_files if isinstance(each, SavedSeat)]
    if any(isinstance(it, HeldSeat) and it.state.status != "waiting" for it in asyncio.run(list_held(address, seats))):
        return saved
    for each in its_files:
        records.forget(each)
    return SavedRequest(FORMAT, str(address), QuickMatch(name), new_token())


def _open_link(address: Address, code: str, key: str, full_screen: bool) -> str:
    """Opens a personal link. A key that is on disk already is a real token, or a link's whose answer never came."""
    own = [each for each in records.everything() if each.room == code]
    same = next((each for each in own if key in (each.token, getattr(each, "other_token", None))), None)
    if (said := go_back(same or _record_for_link(address, code, key, own), str(address), full_screen)) is None:
        raise _dead_link(code, key, has_a_way_back=False)
    return said


def _record_for_link(address: Address, code: str, key: str, own: list[Saved]) -> Saved:
    """What to save and send for a link. It only asks the server, so a link that is turned down here still works."""
    # Anyone can write a link with this code, so its server is sent no token that another server gave.
    here = [each for each in own if each.server == str(address) and not isinstance(each, SavedRequest)]
    linked, *answers = asyncio.run(list_held(address, [(code, key), *((code, each.token) for each in here)]))
    known = {each: held for each, held in zip(here, answers, strict=True) if held}
    if linked is None:
        raise _dead_link(code, key, has_a_way_back=bool(known))
    if isinstance(linked, HeldPlace):
        places = {each: held for each, held in known.items() if isinstance(each, SavedPlace)}
        return tournaments.place_for_link(address, code, key, linked, places)
    seats = [each for each in own if isinstance(each, SavedSeat)]
    others = [each for each in seats if each not in here or (each in known and each.seat != linked.seat)]
    clash = f"This terminal has a different seat in room {code}."
    if others and not agrees(f"{clash}\nForget it, and take the link's seat instead?", by_default=False):
        advice = "" if has_a_person() else " To replace it, run this command on a terminal."
        raise Problem(f"{clash} It is kept, and the link was not used.{advice}")
    for each in others:
        records.forget(each)
    return SavedRequest(FORMAT, str(address), Join(code, nonce=new_token()), key)


def _dead_link(code: str, key: str, has_a_way_back: bool) -> Problem:
    if key.startswith(ONE_USE):
        why = f"That link has already been used, or {code} has ended. A link works only once."
    else:
        why = f"That personal link does not work: it is cut short or out of date, or {code} has ended."
    advice = f"To go back: noughts resume {code}" if has_a_way_back else "Get a new one on your other device."
    return Problem(f"{why} {advice}")
