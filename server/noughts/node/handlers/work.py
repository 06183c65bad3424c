"""What each request takes from its address's share of the node, in tenths of a millisecond.

One that a game may be waiting for, or that only undoes another, is not here: it pays for nothing but its frame.
"""

from noughts.tournaments.tournament import Tournament

WORK = {
    **dict.fromkeys(("create", "join", "watch", "quick_match", "list_rooms"), 4),
    **dict.fromkeys(("create_tournament", "enter_tournament", "watch_tournament"), 4),
    **dict.fromkeys(("list_seats", "list_games", "analyze", "review", "practice", "answer"), 15),
    "report_player": 15,
    # Far more than it takes, as it is a write that nobody needs often.
    "rename": 50,
    "qr_code": 100,
}


def of_a_write(tournament: Tournament) -> int:
    return len(tournament.entrants) // 10 + tournament.room_count // 40


def of_a_command(tournament: Tournament) -> int:
    """A host's command may pair everyone. The round's keeper pays for what follows in the rooms."""
    return 10 + of_a_write(tournament) + len(tournament.entrants) // 2


def of_an_entry(tournament: Tournament, wants_boards: bool) -> int:
    return of_a_write(tournament) + (len(tournament.last_pairings) // 2 if wants_boards else 0)


def of_deleting(tournament: Tournament) -> int:
    return of_a_command(tournament) + 2 * tournament.room_count
