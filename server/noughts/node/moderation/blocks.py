"""Addresses that an admin keeps from strangers. An address is only ever stored as a keyed hash."""

import asyncio
import hmac
from contextlib import suppress
from random import Random

from noughts.batcher import Spawn
from noughts.node.core.registry import Registries
from noughts.node.limits import PerAddress
from noughts.node.moderation.stored_list import DAY_MS, Expiring, StoredList
from noughts.node.quotas import kept_from_strangers
from noughts.protocol.errors import Code, Refused
from noughts.store.base import StoreDown
from noughts.words import t

MAX_BLOCKS, _MOST_PROXIES, PROXY_KEPT_FOR_MS = 1000, 100, 7 * DAY_MS
# It outlasts any block that is likely to be made under it.
_KEY_LASTS_MS = 100 * 365 * DAY_MS


class _HashKey(Expiring, frozen=True):
    key: bytes


class _Proxy(Expiring, frozen=True):
    address: str


class Block(Expiring, frozen=True):
    address: str
    room: str
    seat: int
    name: str

    @property
    def id(self) -> str:
        return self.address[:8]


class Blocks:
    def __init__(self, registries: Registries, spawn: Spawn, rng: Random) -> None:
        self.stored = StoredList("blocks", Block, registries, spawn)
        self._keys, self._clock, self._rng = StoredList("key", _HashKey, registries, spawn), self.stored.clock, rng
        self.proxies, self._spawn = StoredList("proxies", _Proxy, registries, spawn), spawn
        self._proxies_noted = PerAddress(1, seconds=3600)

    def note_proxy(self, address: str) -> None:
        """Everyone who comes through a proxy that is not trusted has its address, so that must never be blocked."""

        async def note() -> None:
            with suppress(Refused, StoreDown):
                new = _Proxy(self._clock.date() + PROXY_KEPT_FOR_MS, await self.hash_of(address))
                await self.proxies.change(
                    lambda it: [new, *(p for p in it if p.address != new.address)][:_MOST_PROXIES]
                )

        if not self._proxies_noted.charge(address):
            self._spawn(note())

    async def hash_of(self, address: str) -> str:
        """An address's keyed hash. The first node that needs the site's key makes it."""
        [key] = await self._keys.read() or await self._keys.change(
            lambda keys: keys or [_HashKey(self._clock.date() + _KEY_LASTS_MS, self._rng.randbytes(32))]
        )
        return hmac.digest(key.key, address.encode(), "sha256").hex()[:16]

    async def blocked(self) -> set[str]:
        return {block.address for block in await self.stored.read()}

    async def admit(self, address: str) -> str:
        """The hash with which an address may meet strangers. Raises Refused if it is blocked."""
        hashed, blocks = await asyncio.gather(self.hash_of(address), self.stored.read())
        for block in blocks:
            if block.address == hashed:
                raise kept_from_strangers(block.until - self._clock.date())
        return hashed

    async def add(self, address: str, room: str, seat: int, name: str, days: float) -> Block:
        """Blocks an address, in place of any earlier block of it."""
        if any(each.address == address for each in await self.proxies.read()):
            raise Refused(
                Code.NOT_HERE,
                t("That player came through a proxy, so this would block everyone. Name it in --trusted-proxy."),
            )
        block = Block(self._clock.date() + round(days * DAY_MS), address, room, seat, name)

        def rule(blocks: list[Block]) -> list[Block]:
            others = [each for each in blocks if each.address != address]
            if len(others) >= MAX_BLOCKS:
                # Translators: here a block is an admin's ban on an IP address, and no move of the game.
                raise Refused(Code.RATE_LIMITED, t("A site can have {most} blocks. Lift one first.", most=MAX_BLOCKS))
            return [*others, block]

        await self.stored.change(rule)
        return block

    async def lift(self, block_id: str) -> list[Block]:
        lifted = [each for each in await self.stored.read() if each.id == block_id.strip().lower()]
        if not lifted:
            # Translators: a block is a ban.
            raise Refused(Code.BAD_REQUEST, t("No block has that id. It may have ended."))
        await self.stored.change(lambda blocks: [each for each in blocks if each.id != lifted[0].id])
        return lifted
