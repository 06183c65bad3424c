"""What a client knows of its tournament: the latest standing, and who it is there."""

from typing import ClassVar

import msgspec

from noughts.protocol.errors import Code, Refused
from noughts.protocol.tournament_replies import Pairing, Standing
from noughts_cli.client.place import FrameTypes, Place
from noughts_cli.client.socket import Frame

GAMES = 2
# The server gives one reason for all three.
GONE = (
    "The tournament is gone: its host has deleted it, whoever runs the site has closed it, or it was too old to keep."
)
_KEY_REPLACED = "You are no longer the host here: the host's key was replaced on another device."


def pairing_of(standing: Standing, player: int | None) -> Pairing | None:
    """A player's own, in the last round."""
    return next((each for each in standing.pairings if player is not None and player in each.players), None)


def room_to_play(standing: Standing, player: int | None) -> str | None:
    pairing = pairing_of(standing, player)
    return pairing.room if pairing and pairing.games < GAMES else None


class TournamentPlace(Place):
    FRAMES = FrameTypes("entered", "tournament", "left_tournament")
    DEPARTURES: ClassVar[dict[str, str]] = {
        "left": "You have left the tournament.",
        "removed": (
            "You are no longer in the tournament: the host removed you or moved your place to another device, "
            "or you left it somewhere else."
        ),
        "expired": GONE,
    }
    NOUN = "tournament"
    NOT_INSIDE = "You are not in a tournament. Create one, or enter one."
    HOW_TO_RETURN = "Go back to the tournament when it does."

    def __init__(self) -> None:
        super().__init__()
        self.standing: Standing | None = None
        self.token: str | None = None
        self.player: int | None = None
        self.is_host = False
        self.next_tokens: list[str] = []
        """Sent to replace the host's, and unanswered. Any of them may now be the only one that works."""

    @property
    def latest(self) -> Standing | None:
        return self.standing

    def take(self, frame: Frame) -> None:
        self.standing = msgspec.convert(frame["tournament"], Standing)
        if frame["type"] == self.FRAMES.arrival:
            self.token, self.player, self.ended = frame["token"], frame["player"], None
            self.is_host = frame["host"]
            self.next_tokens = [each for each in self.next_tokens if self.is_host and each != self.token]

    def forget_token(self) -> None:
        self.token, self.next_tokens = None, []

    def may_return_after(self, reason: str) -> bool:
        return reason == "removed" and bool(self.next_tokens)

    def another_way_in(self, refused: Frame, refusal: Refused) -> Frame | None:
        if refusal.code != Code.BAD_TOKEN or not self.next_tokens:
            return None
        self.token = self.next_tokens.pop(0)
        return self.request_to_return()

    def why_shut_out(self, refusal: Refused) -> str:
        if refusal.code == Code.UNKNOWN_TOURNAMENT and not self.is_leaving:
            return GONE
        return _KEY_REPLACED if self.is_host and refusal.code == Code.BAD_TOKEN else super().why_shut_out(refusal)

    def why_out(self, reason: str) -> str:
        return _KEY_REPLACED if self.is_host and reason == "removed" else super().why_out(reason)

    def request_to_return(self) -> Frame:
        """With no name, a token that has lost its place cannot take a new one."""
        assert self.standing
        kind = "enter_tournament" if self.token else "watch_tournament"
        return {"type": kind, "tournament": self.standing.code, "token": self.token}
