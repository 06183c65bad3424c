"""Room codes and seat tokens. Outside the simulator, `rng` is the system's own source of chance."""

import base64
import hashlib
from collections.abc import Iterator
from itertools import count, repeat
from random import Random

from noughts.protocol.invitations import ALPHABET, CODE_LENGTH

_PLACE_VALUES = [len(ALPHABET) ** place for place in range(CODE_LENGTH)]


def new_code(rng: Random) -> str:
    return _spelt(rng.getrandbits(64))


def new_codes(rng: Random) -> Iterator[str]:
    return map(new_code, repeat(rng))


def codes_for(key: str) -> Iterator[str]:
    """Those that a creator's own token leads to, so that the same request again finds what it made."""
    for attempt in count():
        yield _spelt(int.from_bytes(hashlib.sha256(f"{key} {attempt}".encode()).digest()))


def _spelt(number: int) -> str:
    return "".join([ALPHABET[number // value % len(ALPHABET)] for value in _PLACE_VALUES])


def new_token(rng: Random) -> str:
    return base64.urlsafe_b64encode(rng.randbytes(18)).decode()


def key_of(token: str) -> str:
    """What is stored in a token's place. Tokens are long and random, so a fast hash is enough."""
    return hashlib.sha256(token.encode(errors="surrogatepass")).hexdigest()[:32]
