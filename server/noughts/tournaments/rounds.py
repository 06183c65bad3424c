"""Rounds. Each step is stored by itself and is safe to repeat, so any node can finish what another began.

A round's pairings are stored first (`start`), then its rooms are made (`open_round`), and then it is shown. The rooms
are the truth about the games, and their results are copied from there (`collect`). Each step checks the phase for
itself: another node may have been quicker, or the store may have gone back to an earlier state.
"""

from collections.abc import Mapping

from msgspec.structs import replace

from noughts.game.board import Cell
from noughts.game.mistakes import mistakes_in
from noughts.game.notation import read_cells
from noughts.protocol.errors import Code, Refused
from noughts.rooms import history, matches
from noughts.rooms.room import Match, Moment, PastGame, Room, Seat
from noughts.rooms.secrets import new_code
from noughts.tournaments import revisions
from noughts.tournaments.pairing import pair
from noughts.tournaments.tournament import MAX_ROUNDS, Entrant, Pairing, Played, Round, Tournament
from noughts.words import t


def start(tournament: Tournament, number: int, moves: tuple[Cell, ...], at: Moment) -> Tournament:
    if tournament.is_finishing:
        raise Refused(Code.GAME_OVER, t("This tournament has finished."))
    if number != len(tournament.rounds) + 1:
        raise Refused(Code.STALE, t("The next round is round {number}.", number=len(tournament.rounds) + 1))
    if tournament.is_in_a_round:
        raise Refused(
            Code.GAME_IN_PROGRESS, t("Round {number} is still being played. Wait for it, or end it.", number=number - 1)
        )
    if number > MAX_ROUNDS:
        raise Refused(Code.TOURNAMENT_FULL, t("A tournament can have {most} rounds. Finish this one.", most=MAX_ROUNDS))
    online = [each for each in tournament.entrants if each.nodes]
    if not online:
        raise Refused(Code.NOT_STARTED, t("Nobody is here to play. Wait for the players to join."))
    return replace(tournament, rounds=(*tournament.rounds, Round(_paired(tournament, online, at), moves)))


def pair_latecomers(tournament: Tournament, number: int, at: Moment) -> Tournament:
    if (
        number != len(tournament.rounds)
        or tournament.phase not in ("paired", "playing")
        or tournament.rounds[-1].is_ending
    ):
        raise Refused(Code.STALE, t("Round {number} is not the round that is being played.", number=number))
    playing = {player for pairing in tournament.last_pairings for player in pairing.players}
    latecomers = [each for each in tournament.entrants if each.nodes and each.number not in playing]
    late = tournament.rounds[-1].late
    return tournament.with_last_round(late=late + _paired(tournament, latecomers, at)) if latecomers else tournament


def _paired(tournament: Tournament, players: list[Entrant], at: Moment) -> tuple[Pairing, ...]:
    at.rng.shuffle(players)
    players.sort(key=lambda each: -each.half_points)
    earlier = (pairing.players for each in tournament.rounds for pairing in each.pairings + each.late)
    return tuple(
        Pairing(new_code(at.rng, at.is_blocked), both) for both in pair([each.number for each in players], earlier)
    )


def without_rooms(tournament: Tournament) -> list[tuple[int, str]]:
    """Each table of the last round whose room is yet to be made, with its code."""
    tables = [(table, pairing.room) for table, pairing in enumerate(tournament.last_pairings)]
    return tables if tournament.phase in (None, "paired") else tables[len(tournament.rounds[-1].pairings) :]


def match_of(tournament: Tournament, table: int, number: int | None = None) -> Match:
    """What marks a room as that of one pairing: of the last round, unless another is given."""
    return Match(tournament.code, number or len(tournament.rounds), table)


def room_for(tournament: Tournament, table: int, at: Moment) -> Room:
    pairing, entrants = tournament.last_pairings[table], tournament.by_number
    first, second = (entrants[number] if number else None for number in pairing.players)
    assert first
    room = matches.create(
        pairing.room,
        match_of(tournament, table),
        (_seat(first), _seat(second) if second else None),
        (tournament.initial, tournament.increment) if tournament.initial else None,
        tournament.rounds[-1].start,
        at,
    )
    return replace(room, language=tournament.language)


def _seat(entrant: Entrant) -> Seat:
    return Seat(entrant.name, entrant.key, program=entrant.program, revised_at=entrant.revised_at)


def open_round(tournament: Tournament, made: Mapping[tuple[int, str], bool], at: Moment) -> Tournament:
    """Shows the round, or its latecomers' pairings, once all their rooms are made.

    `made` says of each table and code whether the room there is ours. A code that someone else has is replaced, and the
    round then stays hidden until that room is made too.
    """
    missing = without_rooms(tournament)
    if not missing or any(each not in made for each in missing):
        return tournament
    taken = {table for table, code in missing if not made[table, code]}
    tables = enumerate(tournament.last_pairings)
    pairings = tuple(
        replace(each, room=new_code(at.rng, at.is_blocked)) if table in taken else each for table, each in tables
    )
    if not taken:
        return tournament.with_last_round(pairings=pairings, late=(), has_rooms=True)
    shown = len(tournament.rounds[-1].pairings)
    return tournament.with_last_round(pairings=pairings[:shown], late=pairings[shown:])


def end(tournament: Tournament, number: int) -> Tournament:
    if number != len(tournament.rounds) or not number:
        raise Refused(Code.STALE, t("Round {number} is not the round that is being played.", number=number))
    return tournament if tournament.phase in ("ending", "over") else tournament.with_last_round(is_ending=True)


def finish(tournament: Tournament) -> Tournament:
    if tournament.is_finishing:
        return tournament
    return replace(end(tournament, len(tournament.rounds)) if tournament.rounds else tournament, is_finishing=True)


def enforce(tournament: Tournament, room: Room, at: Moment) -> Room:
    """The room with its players' latest names, once leavers have forfeited and the host's End round is obeyed."""
    room = revisions.revise(tournament, room, at)
    keys = [seat.key for seat in room.seats if seat]
    for key in [each.key for each in tournament.entrants if each.left and each.key in keys]:
        room = matches.withdraw(room, key, at)
    return matches.cut_short(room, at) if tournament.rounds[-1].is_ending else room


def collect(tournament: Tournament, games: Mapping[str, tuple[Played, ...]]) -> Tournament:
    """Takes the results that are new. `games` has each room's `games_of`, by its code."""
    if tournament.phase not in ("playing", "ending"):
        return tournament
    last, entrants = tournament.rounds[-1], tournament.by_number
    pairings = list(last.pairings)
    for table, pairing in enumerate(last.pairings):
        if pairing.room in games:
            new = games[pairing.room][len(pairing.games) :]
            for index, game in enumerate(new, len(pairing.games)):
                entrants.update(_scored(entrants, pairing, index, game, len(last.start)))
            pairings[table] = replace(pairing, games=pairing.games + new)
    if tuple(pairings) == last.pairings:
        return tournament
    return replace(tournament.with_last_round(pairings=tuple(pairings)), entrants=tuple(entrants.values()))


def games_of(room: Room | None, last: Round) -> tuple[Played, ...]:
    """The games of a pairing that have a result. If its room is lost, all are drawn."""
    if room is None:
        return (Played("".join(last.start), None, "agreement", cut_short=True),) * matches.GAMES
    games, is_over = history.with_this_game(room), matches.is_over(room)
    nobody_played = _nobody_played(room, games, len(last.start))
    if nobody_played and not (is_over or room.played):
        # Whether the first game scores depends on the second.
        return ()
    unplayed = nobody_played and is_over
    return tuple(Played(it.moves, it.winner, it.reason, room.was_cut_short(it.game), unplayed) for it in games)


def _nobody_played(room: Room, games: tuple[PastGame, ...], given: int) -> bool:
    """Whether time or the host ended each game before a person had moved. Against the bot, it takes the host."""
    has_a_bot = any(seat and seat.bot for seat in room.seats)

    def is_unplayed(game: PastGame) -> bool:
        # The bot is O in the first game, and X in the second.
        bot_began = has_a_bot and (game.game + given) % 2 == 0
        was_stopped = game.reason == "timeout" or room.was_cut_short(game.game)
        return was_stopped and len(read_cells(game.moves)) <= given + bot_began

    return all(map(is_unplayed, games)) and not (has_a_bot and room.cut_short_from is None)


def _scored(
    entrants: Mapping[int, Entrant], pairing: Pairing, index: int, game: Played, given: int
) -> dict[int, Entrant]:
    graded, scored = mistakes_in(read_cells(game.moves), given), {}
    for mark, number in pairing.sides(index).items():
        if number is not None and not game.unplayed:
            before, own = entrants[number], [kind for board, kind in graded if board.turn == mark]
            scored[number] = replace(
                before,
                half_points=before.half_points + (1 if game.winner is None else 2 * (game.winner == mark)),
                moves=before.moves + len(own),
                mistakes=before.mistakes + sum(kind is not None for kind in own),
            )
    return scored
