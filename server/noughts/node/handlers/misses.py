"""The limit on guessing codes and tokens."""

from collections.abc import Iterator
from contextlib import contextmanager

from noughts.node.limits import Guesses
from noughts.protocol.errors import Code, OtherKind, Refused
from noughts.words import t

_MISSES = (Code.UNKNOWN_ROOM, Code.UNKNOWN_TOURNAMENT, Code.BAD_TOKEN)


class Misses:
    def __init__(self, guesses: Guesses) -> None:
        self._guesses = guesses

    @contextmanager
    def counting(self, address: str, code: str, key: str, has_token: bool) -> Iterator[None]:
        # A token cannot be guessed, so a neighbour's guessing never keeps a player from their own seat.
        if self._guesses.exhausted(address) and not has_token:
            raise _too_many()
        try:
            yield
        except Refused as refusal:
            # A whole class may type a tournament's code where a room's is asked for.
            is_a_miss = refusal.code in _MISSES and not isinstance(refusal, OtherKind)
            if is_a_miss and not self._guesses.count(address, (code, key) if refusal.code == Code.BAD_TOKEN else code):
                raise _too_many() from None
            raise


def _too_many() -> Refused:
    return Refused(Code.RATE_LIMITED, t("Too many wrong codes or tokens from your address. Wait a minute."))
