"""A code does not say whether it names a room or a tournament. Commands try the room first."""

from noughts.protocol.errors import Code, Refused
from noughts_cli.address import Address
from noughts_cli.client import Standing, Tournament


async def tournament_instead(no_room: Refused, address: Address, code: str, invitation: str) -> Standing:
    """If there is no tournament either, raises the refusal that fits what was typed."""
    async with Tournament(str(address), pace=False) as tournament:
        try:
            return await tournament.watch(code)
        except Refused as refusal:
            # A server that has no tournaments calls the request a bad one.
            is_neither = refusal.code in (Code.UNKNOWN_TOURNAMENT, Code.BAD_REQUEST)
            raise (no_room if is_neither and "/t/" not in invitation else refusal) from None
