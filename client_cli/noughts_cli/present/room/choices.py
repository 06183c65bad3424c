"""What a person in a room may do just now, for both terminal modes. The server still has the last word."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from noughts.game.board import MARKS, Cell, Mark
from noughts.protocol.replies import State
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
        if self.me is None and act not in _FOR_SPECTATORS:
            return "You are watching this room. Only its players can do that."
        if why_not := self._why_not_in_a_tournament(act):
            return why_not
        if act not in _ALLOWED.get(self.state.status, _ALWAYS):
            if self.state.result and self.theirs and self.theirs.left and act not in _NOT_NOW:
                return f"The game is over. {_HAS_LEFT}"
            return _NOT_NOW.get(act) or _OTHERWISE.get(self.state.status, "You can't do that right now.")
        match act:
            case Act.RENAME if self.state.arranged:
                return "In this match you keep the name that you were given."
            case Act.MOVE if self.state.turn != self.me:
                return f"It is {self.state.turn}'s turn. Wait for their move."
            case Act.ANSWER | Act.OFFER_DRAW if self.offers_cross:
                return BOTH_OFFERED
            case Act.ANSWER if not self.is_offered:
                return "Your opponent has made no offer."
            case Act.HINT if not (self.theirs and self.theirs.bot):
                return _NO_HINTS
            case Act.REVIEW if not played(self.state):
                return "No move was made, so there is nothing to review."
            case Act.LIST_GAMES if self.state.game == 1 and not self.state.result:
                return "No game has finished in this room yet."
            case Act.OFFER_DRAW if not self.is_offered:
                return self._why_no_draw()
            case Act.REMATCH if not self.is_offered:
                return self._why_no_rematch()
            case Act.NEW_TERMS:
                return self._why_no_new_terms()
            case Act.CLAIM:
                return self._why_no_claim()
            case Act.REPORT if not self.reportable:
                return "Only another person in a public room or a quick match can be reported."
        return None

    @property
    def reportable(self) -> list[Mark]:
        state = self.state
        people = [mark for mark in MARKS if (player := state.players[mark]) and not player.bot]
        return [mark for mark in people if mark != self.me and (state.public or state.quick)]

    @property
    def rematch_wait(self) -> str | None:
        """Says for how long a declined offer keeps this player from making another."""
        return None if self.is_offered or (self.theirs and self.theirs.left) else self._why_not_again_yet()

    def _why_not_again_yet(self) -> str | None:
        after = self.mine.rematch_after if self.mine else None
        seconds = math.ceil(self.time_until(after)) if after else 0
        return f"You can offer a rematch again in {seconds} s." if seconds else None

    def _why_not_in_a_tournament(self, act: Act) -> str | None:
        match = self.state.match
        if match is None:
            return None
        if act in _NEVER_IN_A_TOURNAMENT:
            return _NEVER_IN_A_TOURNAMENT[act]
        if self.state.result is None or act in _FOR_SPECTATORS:
            return None
        if match.next_game_at is None:
            return "Both of this round's games are over. The host starts the next round."
        can_hurry = act is Act.REMATCH and self.state.rematch_offer != self.me
        return None if can_hurry else "The second game is about to start."

    def _why_no_draw(self) -> str | None:
        if self.state.draw_offer:
            return "You have already offered a draw. Wait for the answer."
        if self.mine and not self.mine.can_offer_draw:
            return "They said no to your last offer. Make a move before you offer again."
        return None

    def _why_no_rematch(self) -> str | None:
        if self.theirs is None or self.theirs.left:
            return _HAS_LEFT
        if self.state.rematch_offer:
            return "You have already asked for a rematch. Wait for the answer."
        return self.rematch_wait

    def _why_no_new_terms(self) -> str | None:
        if self.state.quick:
            return "A quick match keeps its clock and its start."
        return _HAS_LEFT if self.theirs is None or self.theirs.left else self._why_not_again_yet()

    def _why_no_claim(self) -> str | None:
        if self.state.claim_at is None or self.theirs is None or self.theirs.online:
            return "You can only claim when your opponent is away."
        seconds = math.ceil(self.time_until(self.state.claim_at))
        return f"Your opponent has only just gone. You can claim in {seconds} s." if seconds else None
