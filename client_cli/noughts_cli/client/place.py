"""What a connection needs to know of the place that it keeps a client in: a room, or a tournament."""

import secrets
from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from noughts.protocol.errors import Refused
from noughts_cli.client.socket import Frame


def new_token() -> str:
    return secrets.token_urlsafe(18)


class FrameTypes(NamedTuple):
    arrival: str
    update: str
    departure: str


class Place(ABC):
    FRAMES: ClassVar[FrameTypes]
    DEPARTURES: ClassVar[dict[str, str]]
    """A sentence for each reason in a departure."""
    NOUN: ClassVar[str]
    NOT_INSIDE: ClassVar[str]
    HOW_TO_RETURN: ClassVar[str]

    def __init__(self) -> None:
        self.ended: str | None = None
        self.is_leaving = False
        """A `leave` is unanswered, so a place that turns out to be gone was given up, and is not to be sought again."""

    @property
    @abstractmethod
    def latest(self) -> object:
        """The last snapshot, or None. Each frame gives a new object."""

    @abstractmethod
    def take(self, frame: Frame) -> None:
        """An arrival or an update. The last is the truth, even with a lower version: Redis may have failed over."""

    @abstractmethod
    def forget_token(self) -> None: ...

    @abstractmethod
    def request_to_return(self) -> Frame: ...

    @property
    def is_seeking(self) -> bool:
        return False

    @property
    def is_on_the_clock(self) -> bool:
        return False

    def may_return_after(self, reason: str) -> bool:
        """Whether a departure may be the doing of a request of our own, which has left another way in."""
        return False

    @abstractmethod
    def another_way_in(self, refused: Frame, refusal: Refused) -> Frame | None:
        """The request to try next, if one may get back in where the last was refused."""

    def why_shut_out(self, refusal: Refused) -> str:
        return self.DEPARTURES["left"] if self.is_leaving else refusal.message

    def why_out(self, reason: str) -> str:
        return self.DEPARTURES.get(reason, f"You are no longer in the {self.NOUN}.")
