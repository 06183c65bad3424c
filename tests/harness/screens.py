"""The full-screen client, judged by the characters on its screen."""

from contextlib import asynccontextmanager
from random import Random

from noughts_cli import Client
from noughts_cli.address import Address
from noughts_cli.present.coach.practice import PracticePresenter
from noughts_cli.present.room.presenter import RoomPresenter
from noughts_cli.saved.progress import ProgressFile
from noughts_cli.screens.app import NoughtsApp
from noughts_cli.screens.game import GameScreen
from noughts_cli.screens.practice import PracticeScreen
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


def on_screen(screen, size=(80, 24)):
    return NoughtsApp(screen).run_test(size=size)


def practice_screen(folder, task=None):
    presenter = PracticePresenter(ProgressFile(folder), Random(0))
    presenter.task = task or presenter.task
    return PracticeScreen(presenter)


@asynccontextmanager
async def in_room(server, size=(80, 24), **options):
    async with Client(server.address) as client:
        await client.create(name="Ann", **options)
        screen = GameScreen(RoomPresenter(client, Address.read(server.address)))
        async with on_screen(screen, size) as pilot:
            yield pilot, client


@asynccontextmanager
async def with_a_friend(lab, server, name=None, **options):
    """Ann's screen, her client, and the peer who has taken the other seat."""
    async with in_room(server, **options) as (pilot, client):
        yield pilot, client, await lab.peer(server, "join", room=client.state.room, name=name)
