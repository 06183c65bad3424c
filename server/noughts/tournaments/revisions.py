"""The host's changes to who is who: names, places and the host's own key.

A player's rooms repeat their name and key. So a change marks the player as `unrevised`, and a node then brings each of
those rooms up to date. As with a round, every step is safe to repeat.
"""

from collections.abc import Callable, Collection

from msgspec.structs import replace

from noughts.protocol.errors import Code, Refused
from noughts.protocol.names import ANONYMOUS
from noughts.rooms.matches import GAMES, is_over
from noughts.rooms.room import Moment, Room
from noughts.tournaments import entrants, names
from noughts.tournaments.tournament import MAX_PLAYERS, Entrant, Tournament
from noughts.words import Say, t


def rename(tournament: Tournament, number: int, name: str | None, say: Say, at: Moment) -> Tournament:
    """Renames a player, to a nickname if no name is given."""
    player = _player(tournament, number)
    if player is None:
        return tournament
    if name is None:
        name = names.nickname(at.rng, (each.name for each in tournament.entrants), say, at.is_blocked)
    return _revised(tournament, _named(tournament, player, name))


def remove(tournament: Tournament, number: int) -> Tournament:
    """Removes a player and their name, even if they have left already."""
    if (player := _player(tournament, number)) and tournament.has_paired(number):
        going = replace(player, real_name=None, left=True, nodes=())
        return _revised(tournament, _named(tournament, going, f"Player {number}"))
    return entrants.remove(tournament, number)


def erase(tournament: Tournament, is_the_name: Callable[[str], bool]) -> Tournament:
    """Makes a name Anonymous, whether it is shown, only in the report, or the title."""
    if is_the_name(tournament.title):
        tournament = replace(tournament, title=ANONYMOUS)
    for player in tournament.entrants:
        erased = replace(player, real_name=ANONYMOUS) if is_the_name(player.real_name or "") else player
        erased = _named(tournament, erased, ANONYMOUS) if is_the_name(player.name) else erased
        tournament = tournament if erased is player else _revised(tournament, erased)
    return tournament


def restore(tournament: Tournament, number: int, newcomers_number: int) -> Tournament:
    """Gives a newcomer a player's place. The two exchange keys, and the newcomer's row goes with the old key."""
    player, newcomer = _player(tournament, number), _player(tournament, newcomers_number)
    if player and player.restored_from == newcomers_number:
        return tournament
    if player is None or newcomer is None or newcomer.left or newcomer is player:
        raise Refused(Code.BAD_REQUEST, t("Give a player who is in the standings, and another who has joined since."))
    for each in (player, newcomer):
        if any(each.number in pairing.players and len(pairing.games) < GAMES for pairing in tournament.last_pairings):
            raise Refused(
                Code.GAME_IN_PROGRESS, t("{name} has a game to finish. Wait for it, or end the round.", name=each.name)
            )
    taken_over = {"key": newcomer.key, "nodes": newcomer.nodes, "program": newcomer.program}
    tournament = _revised(tournament, replace(player, left=False, restored_from=newcomer.number, **taken_over))
    return entrants.remove(_revised(tournament, replace(newcomer, key=player.key)), newcomer.number)


def new_host_key(tournament: Tournament, key: str) -> Tournament:
    if key == tournament.host_key:
        return tournament
    if key in tournament.spent_keys or any(each.key == key for each in tournament.entrants):
        raise Refused(Code.BAD_REQUEST, t("That token has been used in this tournament. Give a new one."))
    return replace(tournament, host_key=key, spent_keys=(*tournament.spent_keys, tournament.host_key)[-MAX_PLAYERS:])


def revise(tournament: Tournament, room: Room, at: Moment) -> Room:
    """A room with its players' latest names and keys. A node with an old tournament cannot undo a newer change."""
    assert room.match
    players = tournament.rounds[room.match.round - 1].pairings[room.match.table].players
    seats = list(room.seats)
    for index, seat in enumerate(room.seats):
        player = tournament.by_number.get(players[index] or 0)
        if seat and player and player.revised_at > seat.revised_at:
            seat = replace(seat, name=player.name, revised_at=player.revised_at)
            # One who has left keeps their key only until `withdraw` has forfeited the games that they still owe.
            key = player.key if not player.left or (seat.key == player.key and not is_over(room)) else None
            if seat.key != key:
                seat = replace(seat, key=key, nodes=())
            seats[index] = seat
    return room if tuple(seats) == room.seats else replace(room, seats=tuple(seats))


def mark_revised(tournament: Tournament, done: Collection[Entrant]) -> Tournament:
    """Clears the mark of players whose rooms have been revised, unless they have changed again since `done`."""
    numbers = {
        each.number for each in done if each.revised_at == tournament.by_number.get(each.number, each).revised_at
    }
    unrevised = tuple(each for each in tournament.unrevised if each not in numbers)
    return tournament if unrevised == tournament.unrevised else replace(tournament, unrevised=unrevised)


def _player(tournament: Tournament, number: int) -> Entrant | None:
    """The entrant with that number, or None if they went before they had played."""
    if not 0 < number <= tournament.last_number:
        raise Refused(Code.BAD_REQUEST, t("This tournament has no player {number}.", number=number))
    return tournament.by_number.get(number)


def _named(tournament: Tournament, player: Entrant, name: str) -> Entrant:
    others = (each.name for each in tournament.entrants if each.number != player.number)
    return replace(player, name=names.told_apart(name, others))


def _revised(tournament: Tournament, player: Entrant) -> Tournament:
    if player == tournament.by_number[player.number]:
        return tournament
    tournament = tournament.with_entrant(replace(player, revised_at=tournament.writes + 1))
    is_due = tournament.has_paired(player.number) and player.number not in tournament.unrevised
    return replace(tournament, unrevised=(*tournament.unrevised, player.number)) if is_due else tournament
