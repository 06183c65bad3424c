"""Opening a tournament, and who is in it."""

from collections.abc import Container
from functools import reduce
from math import inf
from random import Random

from msgspec.structs import replace

from noughts.protocol.errors import Code, Refused
from noughts.protocol.requests import CreateTournament
from noughts.rooms.room import Moment
from noughts.tournaments import names
from noughts.tournaments.tournament import MAX_PLAYERS, Entrant, Tournament
from noughts.words import Say, t


def create(code: str, request: CreateTournament, key: str, date: str, language: str, at: Moment) -> Tournament:
    clock = (0, 0) if request.untimed else (round(request.clock.initial * 1000), round(request.clock.increment * 1000))
    return Tournament(
        code, request.title, key, *clock, nicknames=request.nicknames, date=date, language=language, created=at.now
    )


def enter(
    tournament: Tournament, key: str, name: str | None, program: bool, say: Say, at: Moment, most: float = inf
) -> Tournament:
    """Enters a player. A known key only returns, and a new one needs a name. `most` counts leavers too."""
    if key == tournament.host_key or tournament.entrant(key):
        return tournament
    if name is None or key in tournament.spent_keys or any(each.key == key for each in tournament.entrants):
        raise Refused(Code.BAD_TOKEN, t("That place in the tournament is not yours any more, or the link is wrong."))
    if tournament.is_finishing:
        raise Refused(Code.ENTRY_CLOSED, t("This tournament has finished. You can still see its results."))
    if tournament.entry_closed:
        raise Refused(
            Code.ENTRY_CLOSED, t("The host has closed entry to this tournament. Ask them to open it, or watch.")
        )
    if sum(not each.left for each in tournament.entrants) >= MAX_PLAYERS:
        raise Refused(Code.TOURNAMENT_FULL, t("This tournament is full. It has {most} players.", most=MAX_PLAYERS))
    if len(tournament.entrants) >= most:
        raise Refused(
            Code.TOURNAMENT_FULL, t("This tournament has had {most} players, counting those who have left.", most=most)
        )
    others = [each.name for each in tournament.entrants]
    # A key is as random as its token.
    nickname = tournament.nicknames and names.nickname(Random(key), others, say, at.is_blocked)
    shown = nickname or names.told_apart(name, others)
    newcomer = Entrant(
        tournament.last_number + 1, shown, key, program, real_name=name if tournament.nicknames else None
    )
    return replace(tournament, entrants=(*tournament.entrants, newcomer), last_number=newcomer.number)


def set_entry(tournament: Tournament, is_open: bool) -> Tournament:
    return replace(tournament, entry_closed=not is_open) if tournament.entry_closed == is_open else tournament


def remove(tournament: Tournament, number: int) -> Tournament:
    """Removes an entrant. One who has been paired stays in the results, and forfeits any games still owed."""
    going = next((each for each in tournament.entrants if each.number == number and not each.left), None)
    if going is None:
        return tournament
    if tournament.has_paired(number):
        return tournament.with_entrant(replace(going, left=True, nodes=()))
    entrants = tuple(each for each in tournament.entrants if each is not going)
    return replace(tournament, entrants=entrants, spent_keys=(*tournament.spent_keys, going.key)[-MAX_PLAYERS:])


def leave(tournament: Tournament, keys: Container[str]) -> Tournament:
    """The host keeps their place, and so does everyone once the standings are final."""
    going = [each.number for each in tournament.entrants if each.key in keys and not each.left]
    return tournament if tournament.is_finishing else reduce(remove, going, tournament)


def declare_presence(tournament: Tournament, node: str, keys: Container[str], anyone: bool) -> Tournament:
    """The tournament in which `node` has sockets for just these keys. Declaring that again is harmless."""

    def nodes(before: tuple[str, ...], here: bool) -> tuple[str, ...]:
        return (*before, node) if here else tuple(each for each in before if each != node)

    changed = {
        each.number: replace(each, nodes=nodes(each.nodes, here))
        for each in tournament.entrants
        if (here := each.key in keys and not each.left) != (node in each.nodes)
    }
    if changed:
        tournament = replace(tournament, entrants=tuple(changed.get(each.number, each) for each in tournament.entrants))
    if anyone != (node in tournament.nodes):
        tournament = replace(tournament, nodes=nodes(tournament.nodes, anyone))
    return tournament


def drop_dead_nodes(tournament: Tournament, at: Moment) -> Tournament:
    """The sockets of a dead node count as closed."""
    for node in tournament.nodes:
        if node not in at.living:
            tournament = declare_presence(tournament, node, (), False)
    return tournament
