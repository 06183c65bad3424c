"""The three ways to ask for a seat. They are saved as they are, so their fields are part of a stored format."""

from msgspec import Struct

from noughts_cli.client import Client


class Create(Struct, frozen=True, tag="create"):
    name: str | None = None
    mark: str | None = None
    bot: str | None = None
    clock: tuple[float, float] | None = None
    public: bool = False
    start: tuple[str, ...] = ()
    sharp: bool = False
    patient: bool = False

    async def send(self, client: Client, token: str) -> None:
        await client.create(
            name=self.name,
            mark=self.mark,
            bot=self.bot,
            clock=self.clock,
            public=self.public,
            start=self.start or None,
            sharp=self.sharp,
            patient=self.patient,
            token=token,
        )


class Join(Struct, frozen=True, tag="join"):
    room: str
    name: str | None = None
    nonce: str | None = None
    """Set if the token is a personal link's key, which must never take a free seat."""

    async def send(self, client: Client, token: str) -> None:
        if self.nonce:
            await client.resume(self.room, token, nonce=self.nonce)
        else:
            await client.join(self.room, name=self.name, token=token)


class QuickMatch(Struct, frozen=True, tag="quick_match"):
    name: str | None = None

    async def send(self, client: Client, token: str) -> None:
        await client.quick_match(name=self.name, token=token)


Entry = Create | Join | QuickMatch
