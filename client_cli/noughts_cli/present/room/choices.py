"""What a person in a room may do just now, for both terminal modes. The server still has the last word."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from noughts.game.board import MARKS, Cell, Mark
from noughts.protocol.replies import Match, State
from noughts_cli.client.room_changes import RoomView


class Act(Enum):
    ADD_BOT = auto()
    MOVE = auto()
    OFFER_DRAW = auto()
    ANSWER = auto()
    """Accept or decline the other side's offer, of a draw or of a rematch."""
    RESIGN = auto()
    CLAIM = auto()
    HINT = auto()
    REMATCH = auto()
    """Offer a rematch, or accept the other side's."""
    NEW_TERMS = auto()
    """Offer a rematch with another clock or start."""
    REVIEW = auto()
    LIST_GAMES = auto()
    RENAME = auto()
    REACT = auto()
    REPORT = auto()
    LEAVE = auto()


_ALWAYS = {Act.LIST_GAMES, Act.RENAME, Act.REACT, Act.REPORT, Act.LEAVE}
_ALLOWED = {
    "waiting": {*_ALWAYS, Act.ADD_BOT},
    "playing": {*_ALWAYS, Act.MOVE, Act.OFFER_DRAW, Act.ANSWER, Act.RESIGN, Act.CLAIM, Act.HINT},
    "finished": {*_ALWAYS, Act.REMATCH, Act.NEW_TERMS, Act.ANSWER, Act.REVIEW},
}
_FOR_SPECTATORS = {Act.REVIEW, Act.LIST_GAMES, Act.REPORT, Act.LEAVE}
BOTH_OFFERED = "You both offered a draw."
_NO_HINTS = "Hints only work while you play a bot."
_HAS_LEFT = "Your opponent has left the room. Start a new one to play again."
_NOT_NOW = {
    Act.ADD_BOT: "There are already two players, so a bot cannot join.",
    Act.HINT: _NO_HINTS,
    Act.REVIEW: "The review is ready when the game ends.",
}
_NEVER_IN_A_TOURNAMENT = {
    Act.RENAME: "In a tournament you keep the name that you joined with.",
    Act.HINT: "There are no hints in a tournament.",
    Act.REACT: "A tournament's games have no reactions.",
    Act.NEW_TERMS: "In a tournament the host sets the clock and the start.",
}
_OTHERWISE = {
    "waiting": "The game has not started. Wait for an opponent, or add a bot.",
    "playing": "This game is still going on. Finish it first.",
    "finished": "The game is over. Ask for a rematch to play again.",
}


def played(state: State) -> tuple[Cell, ...]:
    """The moves that the players have made, without those that set the starting position up."""
    return state.moves[state.given :]


def is_untouched(state: State) -> bool:
    """Whether a seat can be given up at no cost: before the room's first move, and not in a match."""
    return state.game == 1 and not (played(state) or state.result or state.match or state.arranged)


@dataclass(frozen=True, slots=True)
class Choices(RoomView):
    time_until: Callable[[int], float]
    offers_cross: bool = False
    """Whether the opponent's draw offer has come while the player's own is on its way, which will accept it."""

    def allows(self, act: Act) -> bool:
        return self.why_not(act) is None

    def why_not(self, act: Act) -> str | None:
        state, opponent = self.state, self.theirs
        if self.me is None and act not in _FOR_SPECTATORS:
            return "You are watching this room. Only its players can do that."
        if state.match and (why_not := self._why_not_in_a_tournament(act, state.match)):
            return why_not
        if act not in _ALLOWED.get(state.status, _ALWAYS):
            if state.result and opponent and opponent.left and act not in _NOT_NOW:
                return f"The game is over. {_HAS_LEFT}"
            return _NOT_NOW.get(act) or _OTHERWISE.get(state.status, "You can't do that right now.")
        match act:
            case Act.RENAME if state.arranged:
                return "In this match you keep the name that you were given."
            case Act.MOVE if state.turn != self.me:
                return f"It is {state.turn}'s turn. Wait for their move."
            case Act.HINT if not (opponent and opponent.bot):
                return _NO_HINTS
            case Act.REVIEW if not played(state):
                return "No move was made, so there is nothing to review."
            case Act.LIST_GAMES if state.game == 1 and not state.result:
                return "No game has finished in this room yet."
            case Act.ANSWER | Act.OFFER_DRAW if self.offers_cross:
                return BOTH_OFFERED
            case Act.ANSWER | Act.OFFER_DRAW | Act.REMATCH if self.is_offered:
                return None
            case Act.ANSWER:
                return "Your opponent has made no offer."
            case Act.OFFER_DRAW if state.draw_offer:
                return "You have already offered a draw. Wait for the answer."
            case Act.OFFER_DRAW if self.mine and not self.mine.can_offer_draw:
                return "They said no to your last offer. Make a move before you offer again."
            case Act.NEW_TERMS if state.quick:
                return "A quick match keeps its clock and its start."
            case Act.REMATCH | Act.NEW_TERMS if opponent is None or opponent.left:
                return _HAS_LEFT
            case Act.REMATCH if state.rematch_offer:
                return "You have already asked for a rematch. Wait for the answer."
            case Act.REMATCH | Act.NEW_TERMS:
                return self._why_not_again_yet()
            case Act.CLAIM if state.claim_at is None or opponent is None or opponent.online:
                return "You can only claim when your opponent is away."
            case Act.CLAIM if seconds := self._seconds_until(state.claim_at):
                return f"Your opponent has only just gone. You can claim in {seconds} s."
            case Act.REPORT if not self.reportable:
                return "Only another person in a public room or a quick match can be reported."
        return None

    def _seconds_until(self, at: int | None) -> int:
        return math.ceil(self.time_until(at)) if at else 0

    @property
    def reportable(self) -> list[Mark]:
        state = self.state
        people = [mark for mark in MARKS if (player := state.players[mark]) and not player.bot]
        return [mark for mark in people if mark != self.me and (state.public or state.quick)]

    @property
    def rematch_wait(self) -> str | None:
        """A sentence on how long a declined offer keeps this player from making another."""
        return None if self.is_offered or (self.theirs and self.theirs.left) else self._why_not_again_yet()

    def _why_not_again_yet(self) -> str | None:
        seconds = self._seconds_until(self.mine.rematch_after) if self.mine else 0
        return f"You can offer a rematch again in {seconds} s." if seconds else None

    def _why_not_in_a_tournament(self, act: Act, match: Match) -> str | None:
        if act in _NEVER_IN_A_TOURNAMENT:
            return _NEVER_IN_A_TOURNAMENT[act]
        if self.state.result is None or act in _FOR_SPECTATORS:
            return None
        if match.next_game_at is None:
            return "Both of this round's games are over. The host starts the next round."
        can_hurry = act is Act.REMATCH and self.state.rematch_offer != self.me
        return None if can_hurry else "The second game is about to start."
