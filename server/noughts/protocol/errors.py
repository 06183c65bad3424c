"""The reasons for which a request is refused."""

from enum import StrEnum, auto


class Code(StrEnum):
    BAD_REQUEST = auto()
    UNKNOWN_ROOM = auto()
    ROOM_FULL = auto()
    BAD_TOKEN = auto()
    NOT_IN_ROOM = auto()
    ALREADY_IN_ROOM = auto()
    NOT_A_PLAYER = auto()
    NOT_STARTED = auto()
    GAME_OVER = auto()
    GAME_IN_PROGRESS = auto()
    NOT_YOUR_TURN = auto()
    CELL_TAKEN = auto()
    NO_DRAW_OFFER = auto()
    DRAW_OFFER_TOO_SOON = auto()
    NO_REMATCH_OFFER = auto()
    OPPONENT_LEFT = auto()
    STALE = auto()
    IMPOSSIBLE_BOARD = auto()
    RATE_LIMITED = auto()
    UNAVAILABLE = auto()
    UNREADABLE_ROOM = auto()
    UNKNOWN_TOURNAMENT = auto()
    ENTRY_CLOSED = auto()
    TOURNAMENT_FULL = auto()
    NOT_THE_HOST = auto()
    NO_STRANGERS = auto()
    TOO_EARLY = auto()
    NOT_HERE = auto()
    BLOCKED = auto()
    NAME_REFUSED = auto()
    NOT_AN_ADMIN = auto()


class Refused(Exception):
    """A request that the server turned down: `code` is for programs and `message` for people."""

    def __init__(self, code: str, message: str, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.retry_after = retry_after
        """If the request only came too soon, the ms after which it may be sent again."""


class Missing(Refused):
    """The refusal of a code that names nothing of the kind that was wanted."""


class OtherKind(Missing):
    """The refusal of a room's code where a tournament's was wanted, or the other way round."""
