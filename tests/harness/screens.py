"""The full-screen client, judged by the characters on its screen."""

from contextlib import asynccontextmanager

from noughts_cli import Client
from noughts_cli.address import Address
from noughts_cli.present.room.presenter import RoomPresenter
from noughts_cli.screens.app import NoughtsApp
from noughts_cli.screens.game import GameScreen
from tests.harness.processes import eventually


def rows_of(pilot):
    return [strip.text for strip in pilot.app.screen._compositor.render_strips()]


def text_of(pilot):
    """The whole screen, and then the panel of an 80x24 one and the rows under it, with wrapped lines joined up."""
    rows = rows_of(pilot)
    return "\n".join(rows) + " ".join(" ".join([*(row[38:] for row in rows[1:19]), *rows[19:]]).split())


async def shows(pilot, *texts):
    try:
        await eventually(lambda: all(text in text_of(pilot) for text in texts))
    except TimeoutError:
        raise AssertionError(f"{texts} not on:\n{text_of(pilot)}") from None


@asynccontextmanager
async def in_room(server, size=(80, 24), **options):
    async with Client(server.address) as client:
        await client.create(name="Ann", **options)
        screen = GameScreen(RoomPresenter(client, Address.read(server.address)))
        async with NoughtsApp(screen).run_test(size=size) as pilot:
            yield pilot, client
