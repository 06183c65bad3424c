"""What commands ask of a server before they enter anything."""

import msgspec

from noughts.protocol.errors import Code, Refused
from noughts.protocol.replies import HeldSeat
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


async def place_of(address: Address, code: str, token: str) -> tuple[Standing, int | None]:
    """The tournament, and the token's player in it. It sends no name, so a wrong token cannot enter a new player."""
    async with Tournament(str(address), pace=False) as tournament:
        return await tournament.enter(code, token=token), tournament.player


async def held_seats(address: Address, tokens: list[tuple[str, str]]) -> list[HeldSeat | None]:
    """For each room and token, the seat, or None if it is gone. Nobody is shown as online by this."""
    socket = await Socket.open(address, lambda socket, frame: None, lambda socket: None)
    try:
        reply = await socket.ask({"type": "list_seats", "seats": [{"room": room, "token": it} for room, it in tokens]})
    finally:
        await socket.close()
    seats: list[HeldSeat | None] = msgspec.convert(reply["seats"], list[HeldSeat | None])
    return seats
