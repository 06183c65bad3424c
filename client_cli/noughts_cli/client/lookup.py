"""What commands ask of a server before they enter anything."""

import msgspec

from noughts.protocol.errors import Code, Refused
from noughts.protocol.replies import HeldPlace, HeldSeat, Seats
from noughts_cli.address import Address
from noughts_cli.client import Standing, Tournament
from noughts_cli.client.socket import Socket


async def tournament_instead(no_room: Refused, address: Address, code: str, invitation: str) -> Standing:
    """A code does not say what it names. If there is no tournament either, raises the refusal that fits the text."""
    async with Tournament(str(address), pace=False) as tournament:
        try:
            return await tournament.watch(code)
        except Refused as refusal:
            is_neither = refusal.code == Code.UNKNOWN_TOURNAMENT
            raise (no_room if is_neither and "/t/" not in invitation else refusal) from None


async def list_held(address: Address, tokens: list[tuple[str, str]]) -> list[HeldSeat | HeldPlace | None]:
    """For each code and token, the seat or the place that it holds. This spends no link, and puts nobody online."""
    socket = await Socket.open(address, lambda socket, frame: None, lambda socket: None)
    try:
        reply = await socket.ask({"type": "list_seats", "seats": [{"room": code, "token": it} for code, it in tokens]})
    finally:
        await socket.close()
    held = msgspec.convert(reply, Seats)
    return [seat or place for seat, place in zip(held.seats, held.places, strict=True)]
