"""Personal links that work once, for a seat, a place in a tournament or its host.

The room or tournament holds the token sealed with the link's key, beside that key's hash. So the store alone never
yields a token, and a place still has only one. Using a link seals the token again, with the key and a nonce that only
that device has, so that it alone can retry after a lost reply.
"""

import base64
import hashlib
import hmac
from collections.abc import Container
from random import Random

from noughts.protocol.errors import Code, Refused
from noughts.protocol.invitations import ONE_USE
from noughts.rooms.room import Link
from noughts.rooms.secrets import key_of
from noughts.words import t

Links = tuple[Link, ...]

# For each token, how many of its used links can still be retried.
_RETRIES_KEPT = 2


def offer(links: Links, token: str, holders: Container[str], rng: Random) -> Links:
    """The links with an unused one for this token. `holders` are the hashes of the tokens that still hold a place.

    Until it is used, a token's link is always the same one, so asking again neither piles links up nor ends one.
    """
    owner = key_of(token)
    if owner not in holders:
        raise Refused(Code.BAD_TOKEN, t("You have no place here."))
    if any(each.owner == owner and each.salt for each in links):
        return links
    salt = rng.randbytes(9)
    return (*(each for each in links if each.owner in holders), _sealed(token, _key(token, salt), salt))


def unused_key(links: Links, token: str) -> str:
    return _key(token, next(each.salt for each in links if each.owner == key_of(token) and each.salt))


def token_of(links: Links, key: str, nonce: str | None = None) -> str:
    """The token that a link's key stands for. Raises Refused."""
    link, secret = _find(links, key, nonce)
    return _masked(link.sealed, secret).decode(errors="surrogatepass")


def spend(links: Links, key: str, nonce: str | None) -> Links:
    """The links once this one has been used. Raises Refused."""
    link, secret = _find(links, key, nonce)
    if secret != key:
        return links
    gone = [link, *[each for each in links if each.owner == link.owner and not each.salt][: 1 - _RETRIES_KEPT]]
    kept = tuple(each for each in links if each not in gone)
    return (*kept, _sealed(token_of(links, key), f"{key} {nonce}", b"")) if nonce else kept


def _find(links: Links, key: str, nonce: str | None) -> tuple[Link, str]:
    secrets = {(key_of(key), True): key, (key_of(f"{key} {nonce}"), False): f"{key} {nonce}"}
    for link in links:
        if secret := secrets.get((link.secret, bool(link.salt))):
            return link, secret
    raise Refused(Code.BAD_TOKEN, t("That link has been used, and works only once. Ask for a new one."))


def _key(token: str, salt: bytes) -> str:
    return ONE_USE + base64.b32encode(hmac.digest(_bytes(token), salt, "sha256")[:15]).decode().lower()


def _sealed(token: str, secret: str, salt: bytes) -> Link:
    return Link(key_of(token), key_of(secret), _masked(_bytes(token), secret), salt)


def _masked(data: bytes, secret: str) -> bytes:
    """The data XORed with a hash of the secret: enough, as each secret is long, random and seals only one token."""
    stream = hashlib.shake_256(b"seal " + _bytes(secret)).digest(len(data))
    return bytes(one ^ other for one, other in zip(data, stream, strict=True))


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
