"""What everyone in a tournament is shown. No key gets through here, and nobody's mistakes."""

from msgspec.structs import replace

from noughts.protocol import tournament_replies as wire
from noughts.protocol.replies import TimeControl
from noughts.rooms.room import Moment
from noughts.tournaments.tournament import Entrant, Tournament


def _merit(entrant: Entrant) -> tuple[int, float]:
    """Ties go to fewer mistakes for each move, and one who has neither moved nor scored comes last."""
    if not entrant.moves:
        return -entrant.half_points, 0 if entrant.half_points else 2
    return -entrant.half_points, entrant.mistakes / entrant.moves


def standings(tournament: Tournament) -> list[tuple[int | None, Entrant]]:
    """The entrants, best first, each with their rank. Equals share one, and one who has left has none."""
    ranks: dict[tuple[int, float], int] = {}
    merits = sorted(((_merit(each), each) for each in tournament.entrants), key=lambda each: each[0])
    for place, merit in enumerate((merit for merit, each in merits if not each.left), 1):
        ranks.setdefault(merit, place)
    return [(None if each.left else ranks[merit], each) for merit, each in merits]


def view(tournament: Tournament) -> wire.Standing:
    rounds = tournament.shown_rounds
    pairings = rounds[-1].pairings if rounds else ()
    return wire.Standing(
        code=tournament.code,
        title=tournament.title,
        version=tournament.version,
        status=tournament.status,
        round=len(rounds),
        players=[
            wire.Entrant(each.number, each.name, bool(each.nodes), each.half_points / 2, rank, each.left, each.program)
            for rank, each in standings(tournament)
        ],
        pairings=[
            wire.Pairing(each.room, each.players, len(each.games), any(game.unplayed for game in each.games))
            for each in pairings
        ],
        open=not (tournament.entry_closed or tournament.is_finishing),
        time_control=TimeControl(tournament.initial / 1000, tournament.increment / 1000),
        nicknames=tournament.nicknames,
        untimed=not tournament.initial,
    )


def rooms_of(tournament: Tournament, number: int | None) -> list[wire.OwnRoom]:
    return [
        wire.OwnRoom(pairing.room, round_number, "X" if pairing.players[0] == number else "O")
        for round_number, each in enumerate(tournament.shown_rounds if number else (), 1)
        for pairing in each.pairings
        if number in pairing.players
    ]


def finalize(before: Tournament | None, after: Tournament, at: Moment) -> Tournament:
    """Makes a changed tournament ready to store."""
    shows = before is None or view(before) != view(after)
    return replace(after, writes=after.writes + 1, version=after.version + shows)
