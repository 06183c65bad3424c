"""Every request that changes a room: how to tell that it took effect, and when it is no longer what was meant."""

from dataclasses import dataclass, field

import msgspec

from noughts.game.board import MARKS, OTHER, Mark
from noughts.protocol.replies import FinishedGame, Player, State, Terms
from noughts_cli.client.base import Attempt, RetryRule
from noughts_cli.client.socket import Frame


@dataclass(frozen=True, slots=True)
class RoomView:
    """A room as one side sees it. `me` is None for a spectator."""

    state: State
    me: Mark | None
    earlier: tuple[FinishedGame, ...] = field(default=(), kw_only=True)
    """The finished games, fetched only if the game that a request was meant for has given way to the next."""

    @property
    def them(self) -> Mark | None:
        return self.me and OTHER[self.me]

    @property
    def mine(self) -> Player | None:
        return self.state.players[self.me] if self.me else None

    @property
    def theirs(self) -> Player | None:
        return self.state.players[self.them] if self.them else None

    @property
    def is_offered(self) -> bool:
        return self.them is not None and self.them in (self.state.draw_offer, self.state.rematch_offer)


_Attempt = Attempt[RoomView]


def _is_same_game(one: RoomView, other: RoomView) -> bool:
    return (one.state.room, one.state.game) == (other.state.room, other.state.game)


def _its_game(it: _Attempt) -> State | FinishedGame:
    """The game that a request was for: as it stands, as it ended, or if that cannot be known, as it was."""
    if _is_same_game(it.before, it.now):
        return it.now.state
    return next((past for past in it.now.earlier if past.game == it.before.state.game), it.before.state)


def _ended(it: _Attempt, reason: str, winner: Mark | None) -> bool:
    result = _its_game(it).result
    return result is not None and (result.reason, result.winner) == (reason, winner)


def _was_played(it: _Attempt) -> bool:
    ply = len(it.before.state.moves)
    is_mine = it.before.state.turn == it.before.me
    return is_mine and _its_game(it).moves[ply : ply + 1] == (it.request["cell"].strip().lower(),)


def _draw_was_offered(it: _Attempt) -> bool:
    was, mine = it.before.mine, it.now.mine
    was_declined = bool(was and mine and was.can_offer_draw and not mine.can_offer_draw)
    stands = mine is not None and it.now.state.draw_offer == it.now.me
    return _ended(it, "agreement", None) or (_is_same_game(it.before, it.now) and (stands or was_declined))


def _draw_was_declined(it: _Attempt) -> bool:
    """Whether their draw offer was declined, and did not just lapse at the end of its game."""
    theirs, state = it.now.theirs, it.now.state
    if not (theirs and it.before.is_offered and _is_same_game(it.before, it.now)):
        return False
    return not theirs.can_offer_draw or (state.result is None and state.draw_offer != it.now.them)


def _was_claimed(it: _Attempt) -> bool:
    """Whether the claim has won the game, or before the room's first move has freed the seat."""
    was_freed = it.before.state.claim_at is not None and it.now.state.status == "waiting"
    return was_freed or _ended(it, "abandoned", it.before.me)


def _reaction_shows(it: _Attempt) -> bool:
    latest, mine = it.now.state.reaction, it.now.mine
    if not (latest and mine) or latest == it.before.state.reaction:
        return False
    return (latest.seat, latest.reaction) == (mine.seat, it.request["reaction"].strip().lower())


def _next_game(state: State, terms: Terms | None) -> Terms | None:
    """The terms on which such a rematch would be played. None is the room's own clock and its own position."""
    return terms or (None if state.given and not state.sharp else Terms(state.time_control, state.sharp))


def _asked(it: _Attempt) -> Terms | None:
    return _next_game(it.seen.state, msgspec.convert(it.request.get("terms"), Terms | None))


def _is_as_asked(it: _Attempt) -> bool:
    """Whether the standing offer, or with none the room itself, has the terms that were asked for."""
    return _next_game(it.now.state, it.now.state.rematch_terms) == _asked(it)


def _rematch_was_offered(it: _Attempt) -> bool:
    was, mine = it.before.mine, it.now.mine
    was_declined = bool(was and mine and mine.rematch_after not in (None, was.rematch_after))
    stands = mine is not None and it.now.state.rematch_offer == it.now.me and _is_as_asked(it)
    has_begun = it.now.state.game > it.before.state.game and _next_game(it.now.state, None) == _asked(it)
    return has_begun or stands or was_declined


def _rematch_is_covered_up(it: _Attempt) -> bool:
    has_left = it.now.theirs is not None and it.now.theirs.left
    return has_left or bool(_another_game(it) or _unseen_terms(it))


def _rematch_was_declined(it: _Attempt) -> bool:
    """Whether the opponent must now wait to ask again. Their offer is no sign: it also goes while they are offline."""
    was, theirs = it.before.theirs, it.now.theirs
    if not (was and theirs and _is_same_game(it.before, it.now)):
        return False
    return theirs.rematch_after not in (None, was.rematch_after)


def _another_game(it: _Attempt) -> str | None:
    return None if _is_same_game(it.seen, it.now) else "Another game has begun since."


def _any_move(it: _Attempt) -> str | None:
    return None if it.seen.state.moves == it.now.state.moves else "The game has moved on since."


def _their_move(it: _Attempt) -> str | None:
    """An obstacle if a person has moved since. A bot's move is part of the player's own."""
    movers = {MARKS[ply % 2] for ply in range(len(it.seen.state.moves), len(it.now.state.moves))}
    is_a_person = it.now.theirs is not None and not it.now.theirs.bot
    return "Your opponent has moved since." if is_a_person and it.now.them in movers else None


def _unseen_offer(it: _Attempt) -> str | None:
    """An obstacle if they have offered since, as ours would accept theirs. That is right only if the two crossed."""
    offerer = it.now.state.rematch_offer if it.request["type"] == "rematch" else it.now.state.draw_offer
    is_unseen = offerer is not None and offerer == it.now.them and not it.seen.is_offered and not it.has_crossed
    return "Your opponent has made an offer since, which you can answer." if is_unseen else None


def _unseen_terms(it: _Attempt) -> str | None:
    """An obstacle if other terms have been offered since, as the request would decline or replace them."""
    seen, now = it.seen.state, it.now.state
    is_unseen = now.rematch_offer and (now.rematch_offer, now.rematch_terms) != (seen.rematch_offer, seen.rematch_terms)
    agrees = it.request["type"] == "rematch" and _is_as_asked(it)
    return "A different rematch has been offered since." if is_unseen and not agrees else None


def _their_return(it: _Attempt) -> str | None:
    """An obstacle if the opponent has been back since, as they are then waited for afresh."""
    has_changed = it.seen.state.claim_at not in (None, it.now.state.claim_at)
    return "Your opponent has been back since." if has_changed and it.now.state.turn else None


def _game(view: RoomView) -> Frame:
    return {"game": view.state.game}


def _position(view: RoomView) -> Frame:
    return {**_game(view), "ply": len(view.state.moves)}


def _version(view: RoomView) -> Frame:
    """The guards of a version. The position goes with it, as after a failover one version can name two states."""
    return {**_position(view), "if_version": view.state.version}


_ANSWER = "Your answer didn't get through.", "Your answer may not have got through."
ROOM_CHANGES: dict[str, RetryRule[RoomView]] = {
    "move": RetryRule(
        "Your move {cell} was not played.",
        "Your move {cell} may not have been played.",
        _was_played,
        (_another_game, _any_move),
        _position,
    ),
    "resign": RetryRule(
        "Couldn't resign.",
        "You may not have resigned.",
        lambda it: _ended(it, "resignation", it.before.them),
        (_another_game,),
        _game,
    ),
    "offer_draw": RetryRule(
        "Couldn't offer a draw.",
        "Your draw offer may not have got through.",
        _draw_was_offered,
        (_another_game, _their_move, _unseen_offer),
        _version,
        is_covered_up=lambda it: _its_game(it).result is not None,
    ),
    "accept_draw": RetryRule(
        *_ANSWER, lambda it: _ended(it, "agreement", None), (_another_game, _their_move), _version
    ),
    "decline_draw": RetryRule(
        *_ANSWER,
        _draw_was_declined,
        (_another_game, _their_move),
        _version,
        is_covered_up=lambda it: bool(_another_game(it) or _their_move(it)),
    ),
    "claim": RetryRule(
        "Your claim didn't get through.",
        "Your claim may not have got through.",
        _was_claimed,
        (_another_game, _their_return),
        _version,
    ),
    "rematch": RetryRule(
        "Couldn't offer a rematch.",
        "Your rematch offer may not have got through.",
        _rematch_was_offered,
        (_another_game, _unseen_offer, _unseen_terms),
        _version,
        is_covered_up=_rematch_is_covered_up,
    ),
    "decline_rematch": RetryRule(*_ANSWER, _rematch_was_declined, (_another_game, _unseen_terms), _version),
    "add_bot": RetryRule(
        "The bot was not added.",
        "The bot may not have been added.",
        lambda it: it.before.theirs is None and bool(it.now.theirs and it.now.theirs.bot),
        guards=_version,
    ),
    "rename": RetryRule(
        "Your name was not changed.",
        "Your name may not have been changed.",
        # A name that the server had to clean is sent again, which changes nothing.
        lambda it: it.now.mine is not None and it.now.mine.name == it.request["name"],
        guards=_version,
    ),
    "react": RetryRule(
        "Your reaction was not sent.",
        "Your reaction may not have been sent.",
        _reaction_shows,
        is_fleeting=True,
    ),
    "leave": RetryRule("You have not left the room.", "You may not have left the room.", lambda it: not it.is_inside),
}
