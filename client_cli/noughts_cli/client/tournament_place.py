"""What a client knows of its tournament: the latest standing, and who it is there."""

from typing import ClassVar

import msgspec

from noughts.protocol.tournament_replies import Pairing, Standing
from noughts_cli.client.place import FrameTypes, Place
from noughts_cli.client.socket import Frame

GAMES = 2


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
        "removed": "You are no longer in the tournament: the host removed you, or you left it somewhere else.",
        "expired": "The tournament has expired, as nothing has happened in it for too long.",
    }
    NOUN = "tournament"
    NOT_INSIDE = "You are not in a tournament. Create one, or enter one."
    HOW_TO_RETURN = "Go back to the tournament when it does."

    def __init__(self) -> None:
        super().__init__()
        self.standing: Standing | None = None
        self.token: str | None = None
        self.player: int | None = None

    @property
    def latest(self) -> Standing | None:
        return self.standing

    def take(self, frame: Frame) -> None:
        self.standing = msgspec.convert(frame["tournament"], Standing)
        if frame["type"] == self.FRAMES.arrival:
            self.token, self.player, self.ended = frame["token"], frame["player"], None

    def forget_token(self) -> None:
        self.token = None

    def request_to_return(self) -> Frame:
        """With no name, a token that has lost its place cannot take a new one."""
        assert self.standing
        kind = "enter_tournament" if self.token else "watch_tournament"
        return {"type": kind, "tournament": self.standing.code, "token": self.token}
