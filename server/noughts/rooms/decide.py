"""One step in a room's life: `catch_up`, then a rule such as `act`, then `finalize`."""

from collections.abc import Callable
from typing import Any, NoReturn

from msgspec.structs import replace

from noughts.game.board import Mark
from noughts.protocol import requests as ask
from noughts.protocol.errors import Code, Refused
from noughts.protocol.fields import Request
from noughts.protocol.replies import Status
from noughts.rooms import (
    arranged,
    deadlines,
    draws,
    endings,
    excuses,
    matches,
    moves,
    presence,
    reactions,
    rematches,
    seats,
    terms,
)
from noughts.rooms.room import Moment, Room
from noughts.words import t

ActionRule = Callable[[Room, Mark, Any, Moment], Room | None]

_ALWAYS: dict[type[Request], ActionRule] = {
    ask.Rename: lambda room, mark, request, at: seats.rename(room, mark, request.name),
    ask.React: lambda room, mark, request, at: reactions.react(room, mark, request.reaction, at),
}
ALLOWED: dict[Status, dict[type[Request], ActionRule]] = {
    "waiting": {
        **_ALWAYS,
        ask.AddBot: lambda room, mark, request, at: seats.add_bot(room, mark, request.level, at),
    },
    "playing": {
        **_ALWAYS,
        ask.Move: lambda room, mark, request, at: moves.play(room, mark, request.cell, at),
        ask.OfferDraw: lambda room, mark, _, at: draws.offer(room, mark, at),
        ask.AcceptDraw: lambda room, mark, _, at: draws.accept(room, mark, at),
        ask.DeclineDraw: lambda room, mark, _, at: draws.decline(room, mark, at),
        ask.Resign: lambda room, mark, _, at: endings.forfeit(room, mark, "resignation", at.now),
        ask.Claim: lambda room, mark, _, at: deadlines.claim(room, mark, at),
    },
    "finished": {
        **_ALWAYS,
        ask.Rematch: lambda room, mark, request, at: rematches.ask(room, mark, at, terms.proposed(room, request.terms)),
        ask.DeclineRematch: lambda room, mark, _, at: rematches.decline(room, mark, at),
    },
}
_OTHERWISE: dict[Status, tuple[Code, str]] = {
    "waiting": (Code.NOT_STARTED, t("The game has not started. Wait for an opponent, or add a bot.")),
    "playing": (Code.GAME_IN_PROGRESS, t("This game is still going on. Finish it first.")),
    "finished": (Code.GAME_OVER, t("The game is over. Ask for a rematch to play again.")),
}


def catch_up(room: Room, at: Moment, with_presence: Callable[[Room], Room] = lambda room: room) -> Room | None:
    """What happened with nobody asking. `with_presence` declares this node's sockets, as its name may be new.

    Stopped nodes go first: their players are excused, and one who only seemed online wins nothing.
    """
    present = excuses.end(presence.drop_dead_nodes(with_presence(excuses.begin(room, at)), at), at)
    return deadlines.apply_earliest(room if present is room else deadlines.update(present, at), at)


def act(room: Room, key: str, request: ask.Action, at: Moment) -> Room | None:
    mark, kind = room.mark_of(key) or _no_seat(), type(request)
    if kind is not ask.Move:
        _check_kind_of_room(room, request)
    if request.is_stale(room.game, len(room.moves)):
        raise Refused(Code.STALE, t("The game has moved on since you sent that. Look at the board again."))
    if (seen := request.if_version) is not None and not _is_as_seen(room, seen):
        raise Refused(Code.STALE, t("The room has changed since you sent that. Look at it again."))
    rule = ALLOWED[room.status].get(kind)
    if rule:
        return rule(room, mark, request, at)
    if request.type == "add_bot":
        raise Refused(Code.ROOM_FULL, t("Both seats are taken, so there is none for a bot."))
    if any(seat and seat.left for seat in room.seats):
        raise Refused(Code.GAME_OVER, t("The game is over, and your opponent has left."))
    raise Refused(*_OTHERWISE[room.status])


def leave(room: Room, key: str, at: Moment) -> Room | None:
    return (matches.leave if room.match else seats.leave)(room, room.mark_of(key) or _no_seat(), at)


def finalize(before: Room | None, after: Room, at: Moment) -> Room:
    """Makes a changed room ready to store."""
    if before is None or before.seats is not after.seats:
        after = excuses.end(after, at)
        if after.quick and seats.is_seeking(after) and not (before and seats.is_seeking(before)):
            after = replace(after, seeking_since=at.now)
    if after.arranged and after.arranged.awaited:
        after = arranged.follow_presence(after, after.arranged)
    if after.result:
        after = rematches.follow_presence(matches.schedule_second_game(after, at) if after.match else after, at)
    after = deadlines.update(after, at)
    shows = before is None or before.moves is not after.moves or _shows_a_change(before, after)
    return replace(after, writes=after.writes + 1, version=after.version + shows)


def _check_kind_of_room(room: Room, request: ask.Action) -> None:
    match request.type:
        case "claim" if not room.patient:
            # Translators: one claims the win from an opponent who has been away for too long.
            raise Refused(
                Code.NOT_HERE, t("There is nothing to claim here. A player who stays away loses when the time is up.")
            )
        case "rename" if room.arranged:
            raise Refused(Code.NOT_HERE, t("Names in this game were set by whoever invited you."))
        case "react" if room.match:
            raise Refused(Code.NOT_HERE, t("A tournament's games have no reactions."))
        case "rematch" if request.terms and (room.match or room.quick):
            # Translators: the start is the position from which each game begins.
            fixed = t("The clock and the start cannot be changed in a tournament or a quick match.")
            raise Refused(Code.NOT_HERE, fixed)


def _is_as_seen(room: Room, version: int) -> bool:
    return reactions.version_before_reactions(room) <= version <= room.version


def _no_seat() -> NoReturn:
    raise Refused(Code.NOT_IN_ROOM, t("You no longer have a seat in this room."))


def _shows_a_change(before: Room, after: Room) -> bool:
    """Whether a change needs a new version. Most often somebody has come or gone, which is quickly seen."""
    for index in (0, 1):
        old, new = before.seats[index], after.seats[index]
        if bool(old and old.nodes) != bool(new and new.nodes):
            return True
    return _on_show(before) != _on_show(after)


def _on_show(room: Room) -> Room:
    """The room without what a version does not cover: which nodes hold the sockets, and the spectators."""
    seats_shown = tuple(
        seat
        and replace(
            seat, nodes=bool(seat.nodes), excused_until=None, keeps_rematch=False, kept_terms=None, revised_at=0
        )
        for seat in room.seats
    )
    return replace(
        room,
        seats=seats_shown,
        spectators=(),
        links=(),
        is_claimable=False,
        waits_behind=False,
        seeking_since=0,
        is_closing=False,
        blocked=None,
    )
