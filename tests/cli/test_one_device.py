"""Two people at one terminal, on the full screen."""

from noughts_cli import Client
from noughts_cli.address import Address
from noughts_cli.present.room.one_device import OneDevicePresenter, catch_up
from noughts_cli.screens.game import GameScreen
from tests.harness.processes import eventually
from tests.harness.screens import on_screen, shows


async def test_two_people_share_one_screen_across_two_nodes(two_nodes):
    async with Client(two_nodes[0].address) as first, Client(two_nodes[1].address) as second:
        await second.join((await first.create()).room)
        await catch_up(first, second)
        screen = GameScreen(OneDevicePresenter(first, Address.read(two_nodes[0].address), other=second))
        async with on_screen(screen) as pilot:
            await pilot.press("i", *"Ann", "enter", *"Bo", "enter")
            await shows(pilot, "Ann (X) to move.", "O Bo")
            for cell in ("a1", "a2", "b1", "b2", "c1"):
                await pilot.press(*cell)
                await shows(pilot, f"played {cell}.")
            await shows(pilot, "Ann (X) wins", "v review")
            await pilot.press("m")
            await shows(pilot, "Bo (X) to move.", "O Ann 1")
            await pilot.press("d", "y")
            await shows(pilot, "Draw by agreement.")


async def test_on_one_device_waiting_moves_keep_their_order_and_the_side_that_was_named_resigns(lab, server):
    relay = await lab.relay(server.port)
    async with Client(relay.address) as first, Client(relay.address) as second:
        await second.join((await first.create(name="Ann")).room)
        await catch_up(first, second)
        screen = GameScreen(OneDevicePresenter(first, Address.read(server.address), other=second))
        async with on_screen(screen) as pilot:
            relay.cut_off = True
            await pilot.press(*"b2a1c3r")
            await shows(pilot, "Resign for Ann (X)?")
            relay.mend()
            await eventually(lambda: first.state.moves == ("b2", "a1", "c3"))
            await pilot.press("y")
            await shows(pilot, "Ann (X) resigned.")
