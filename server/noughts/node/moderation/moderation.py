"""All of it together, as the handlers are given it."""

import asyncio
from contextlib import suppress
from random import Random

from noughts.node.live.kind import Services
from noughts.node.moderation.blocks import Blocks
from noughts.node.moderation.idlers import Idlers
from noughts.node.moderation.reports import Reports
from noughts.node.moderation.words import BlockedWords
from noughts.protocol.errors import Refused
from noughts.store.base import StoreDown

SWEEP_EVERY = 3600.0


class Moderation:
    def __init__(self, services: Services, rng: Random) -> None:
        self.blocks, self.reports, self.idlers = Blocks(services, rng), Reports(services), Idlers(services)
        self.words = BlockedWords(services.settings.blocked_words)

    async def keep_sweeping(self) -> None:
        """An expired entry counts for nothing, but it stays in its record until that is next written."""
        while True:
            await asyncio.sleep(SWEEP_EVERY)
            for each in (self.blocks, self.reports, self.idlers):
                with suppress(Refused, StoreDown):
                    await each.stored.change(list)
