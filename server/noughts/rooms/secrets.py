"""Room codes and seat tokens. Outside the simulator, `rng` is the system's own source of chance."""

import base64
import hashlib
import re
from collections.abc import Callable, Iterator
from itertools import count
from random import Random

from noughts.protocol.invitations import ALPHABET, CODE_LENGTH

IsBlocked = Callable[[str], bool]

_PLACE_VALUES = [len(ALPHABET) ** place for place in range(CODE_LENGTH)]
# A code that spells no word spells no rude one. Over half of all codes pass, so a guesser gains under one bit.
# That leaves no room for the letters that words seldom have in these places: Q, J and H.
LIKE_A_WORD = re.compile(
    r"""[CDFHKMNPRTVWX][CDFKMNPRTVWX]{2}  # a word without its vowels
    | [^23478Q][AEY][^23478QJ]            # a syllable, in which 5, 6 and 9 pass for S and G
    | [AE34]55 | 5[34]\D                  # and 3 and 4 for vowels""",
    re.VERBOSE,
)
# A list may block nearly every code, and rooms must still be made.
_LAST_CHECKED = 100


def new_code(rng: Random, is_blocked: IsBlocked) -> str:
    return next(new_codes(rng, is_blocked))


def new_codes(rng: Random, is_blocked: IsBlocked) -> Iterator[str]:
    return codes_for(str(rng.getrandbits(64)), is_blocked)


def codes_for(key: str, is_blocked: IsBlocked) -> Iterator[str]:
    """The codes that a creator's own token leads to, so that the same request again finds what it made."""
    for attempt in count():
        code = _spelt(int.from_bytes(hashlib.sha256(f"{key} {attempt}".encode()).digest()))
        if not LIKE_A_WORD.search(code) and (attempt > _LAST_CHECKED or not is_blocked(code)):
            yield code


def _spelt(number: int) -> str:
    return "".join([ALPHABET[number // value % len(ALPHABET)] for value in _PLACE_VALUES])


def new_token(rng: Random) -> str:
    return base64.urlsafe_b64encode(rng.randbytes(18)).decode()


def key_of(token: str) -> str:
    """What is stored in a token's place. Tokens are long and random, so a fast hash is enough."""
    return hashlib.sha256(token.encode(errors="surrogatepass")).hexdigest()[:32]
