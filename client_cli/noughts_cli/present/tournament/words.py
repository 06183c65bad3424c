"""What the terminal says about a tournament. `me` is the reader's number, or None for a watcher."""

from noughts.protocol.names import printable
from noughts.protocol.tournament_replies import Entrant, Standing
from noughts_cli.client.tournament import GAMES, pairing_of
from noughts_cli.present.output import counted

# The name comes last, and the column before it is never empty, so no name can pass for a program.
HEADING = f"{'Rank':>4}  {'Points':>6}  {'':<16}  Name"
RECONNECTING = "Connection lost. Reconnecting..."


def title(standing: Standing) -> str:
    return f"tournament {standing.code}" + (f": {printable(standing.title)}" if standing.title else "")


def row(standing: Standing, entrant: Entrant, me: int | None) -> str:
    presence = "you" if entrant.player == me else "left" if entrant.left else "online" if entrant.online else "offline"
    facts = f"program, {presence}" if entrant.program else presence
    rank = entrant.rank if entrant.rank and standing.round else "-"
    return f"{rank:>4}  {entrant.points:>6g}  {facts:<16}  {printable(entrant.name)}"


def table(standing: Standing, me: int | None, most: int | None = None) -> str:
    """The standings of the `most` players who are best, and of the reader."""
    shown = [each for at, each in enumerate(standing.players) if most is None or at < most or each.player == me]
    return "\n".join([HEADING, *(row(standing, each, me) for each in shown)]) if shown else "Nobody has joined yet."


def status(standing: Standing, me: int | None) -> str:
    if standing.status == "open":
        return f"{counted(len(standing.players), 'player')} so far. Waiting for the host to start round 1."
    if standing.status == "playing":
        left = counted(sum(GAMES - each.games for each in standing.pairings), "game")
        late = " You will play in the next round." if me and not pairing_of(standing, me) else ""
        return f"Round {standing.round} has {left} to go.{late}"
    if standing.status == "between":
        return f"Round {standing.round} is over. Waiting for the host."
    return f"The tournament is {printable(standing.status)}."


def own_row(standing: Standing, me: int | None) -> Entrant | None:
    return next((each for each in standing.players if each.player == me), None)


def nickname(standing: Standing, me: int | None) -> str | None:
    mine = own_row(standing, me) if standing.nicknames else None
    return f"You are in as {printable(mine.name)}, a nickname. Only the host sees your name." if mine else None


def new_identity(before: Entrant, now: Entrant) -> str | None:
    if now.player != before.player:
        return f"The host has given you the place and the points of {printable(now.name)}."
    return f"The host has changed your name to {printable(now.name)}." if now.name != before.name else None


def unplayed(standing: Standing, me: int | None) -> str | None:
    """Why a player has no points for games that they saw won on time, or drawn by the host."""
    pairing = pairing_of(standing, me)
    if pairing and pairing.unplayed:
        return f"Nobody scored in your games of round {standing.round}, because neither of you moved."
    return None


def own_standing(standing: Standing, me: int | None) -> str | None:
    mine = own_row(standing, me)
    if mine is None:
        return None
    if not (standing.round and mine.rank):
        return nickname(standing, me) or f"You are in as {printable(mine.name)}."
    ranks = [each.rank for each in standing.players if each.rank]
    verb = "finished" if standing.status == "finished" else "are"
    place = f"{'joint ' if ranks.count(mine.rank) > 1 else ''}{_ordinal(mine.rank)}"
    return f"You {verb} {place} of {len(ranks)}, with {counted(mine.points, 'point')}."


def summary(standing: Standing, me: int | None) -> str:
    return " ".join(filter(None, (status(standing, me), own_standing(standing, me), unplayed(standing, me))))


def _ordinal(number: int) -> str:
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"
