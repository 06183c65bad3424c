"""Patient rooms, terms, reactions, personal links and one device, in the Python API and on the full screen."""

import pytest
import segno
from textual.events import Paste

from noughts_cli import Client, Refused
from noughts_cli.address import Address
from noughts_cli.present.personal_link import qr_code
from noughts_cli.present.room import updates
from noughts_cli.present.room.one_device import OneDevicePresenter, catch_up
from noughts_cli.screens.app import NoughtsApp
from noughts_cli.screens.game import GameScreen
from tests.harness.processes import eventually
from tests.harness.screens import in_room, rows_of, shows, text_of


async def test_the_api_takes_a_personal_link_and_terms_in_plain_values(server):
    async with Client(server.address) as ann, Client(server.address) as tab, Client(server.address) as bo:
        state = await ann.create(patient=True)
        link = f"{server.site}/r/{state.room}#key={ann.ticket.token}"
        assert (state.patient, state.sharp, (await tab.join(link)).status, tab.mark) == (True, False, "waiting", "X")
        for wrong, code in ((f"{link}x", "bad_token"), (state.room, "bad_request")):
            with pytest.raises(Refused) as refusal:
                await bo.resume(wrong)
            assert (refusal.value.code, ann.ticket.token in refusal.value.message) == (code, False)
        for cut in (link[:-1], link.removesuffix(ann.ticket.token)):
            with pytest.raises(Refused, match="cut short or out of date"):
                await bo.join(cut)
        await bo.join(state.room)
        await bo.resign()
        for wrong in ({"fast": True}, {"sharp": "yes"}, {"clock": ("a", 1)}, "sharp"):
            with pytest.raises(Refused, match="is not a set of terms"):
                await bo.rematch(terms=wrong)
        await bo.rematch(terms={"clock": "15+1", "sharp": True})
        await catch_up(ann, bo)
        state = await ann.rematch(terms=ann.state.rematch_terms)
        assert (state.game, state.sharp, state.time_control.initial) == (2, True, 15)


async def test_a_friend_is_waited_for_and_then_the_claim_is_offered(lab):
    server = await lab.server("--grace", "0.3")
    async with in_room(server, patient=True) as (pilot, client):
        o = await lab.peer(server, "join", room=client.state.room, name="Bo")
        await shows(pilot, "Your move")
        pilot.app.post_message(Paste("B2\n"))
        await o.until(lambda state: state["moves"] == ["b2"])
        await o.do("move", cell="a1")
        o.drop()
        await shows(pilot, "If they stay away on their turn, you can claim the win.")
        await pilot.press(*"c3")
        await shows(pilot, "The game will wait for Bo (O).", "w claim the win")
        await pilot.press("w", "y")
        await shows(pilot, "You win: Bo (O) stayed away too long.")


async def test_two_draws_suggest_new_terms_and_an_offer_is_accepted_as_shown(lab, server, monkeypatch):
    monkeypatch.setattr(updates, "TIME_TO_READ", 3600)
    async with in_room(server) as (pilot, client):
        o = await lab.peer(server, "join", room=client.state.room, name="Bo")
        for game in (1, 2):
            await o.do("offer_draw")
            await shows(pilot, "offers a draw")
            await client.accept_draw()
            await shows(pilot, "t mix it up")
            assert ("Two draws in a row." in text_of(pilot)) == (game == 2)
            await pilot.press(*("m" if game == 1 else "t1"))
            offered = (await o.until(lambda state: state["rematch_offer"]))["rematch_terms"]
            await o.do("rematch", terms=offered and {"clock": {"initial": 30}})
        assert offered == {"clock": {"initial": 15, "increment": 1}, "sharp": True}
        await shows(pilot, "Bo (X) offers a rematch with the empty board, 30 s each.")
        await pilot.press("y")
        await shows(pilot, "The offer has just changed")
        monkeypatch.setattr(updates, "TIME_TO_READ", 0)
        await pilot.press("y")
        await shows(pilot, "game 3 · 30+0")


async def test_a_sharp_rematch_against_the_bot_stays_in_the_room(server):
    async with in_room(server, bot="easy", sharp=True) as (pilot, client):
        await client.resign()
        await shows(pilot, "m rematch")
        await pilot.press("m")
        await shows(pilot, "game 2 · tricky starts")


async def test_a_reaction_moves_nothing_and_can_be_muted_and_the_personal_link_waits_to_be_asked_for(lab, server):
    async with in_room(server) as (pilot, client):
        o = await lab.peer(server, "join", room=client.state.room, name="Bo")
        await shows(pilot, "joined")
        before = rows_of(pilot)
        await o.do("react", reaction="well_played")
        await shows(pilot, "well played")
        [changed] = [at for at, row in enumerate(rows_of(pilot)) if row != before[at]]
        assert "O Bo" in before[changed - 1]
        await pilot.press("s", "7", "s", "3")
        await o.until(lambda state: state["reaction"]["reaction"] == "oops")
        await o.do("leave")
        o = await lab.peer(server, "join", room=client.state.room, name="Cy")
        await o.do("react", reaction="thanks")
        await o.do("offer_draw")
        await shows(pilot, "offers a draw")
        assert ("thanks" in text_of(pilot), client.ticket.token in text_of(pilot)) == (False, False)
        await pilot.press("o")
        link = f"{server.site}/r/{client.state.room}#key={await client.create_link()}"
        await shows(pilot, "Only for you", link, *qr_code(link))
        assert client.ticket.token not in text_of(pilot)


@pytest.mark.parametrize(
    ("size", "start", "fits"), [((80, 24), None, True), ((80, 24), "b2", False), ((120, 44), "b2", True)]
)
async def test_an_invitation_shows_its_qr_code_where_it_fits_until_a_friend_comes(lab, server, size, start, fits):
    async with in_room(server, size, start=start) as (pilot, client):
        await shows(pilot, "Room code:")
        rows = qr_code(f"{server.site}/r/{client.state.room}")
        assert [row in text_of(pilot) for row in rows[1:-1]] == [fits] * (len(rows) - 2)
        await lab.peer(server, "join", room=client.state.room)
        await shows(pilot, "joined")
        assert rows[1] not in text_of(pilot)


def test_a_qr_code_draws_the_light_squares():
    halves = {"█": (0, 0), "▄": (1, 0), "▀": (0, 1), " ": (1, 1)}
    rows = [[halves[each][half] for each in line] for line in qr_code("a link") for half in (0, 1)]
    assert [row[2:-2] for row in rows[2:-3]] == list(map(list, segno.make_qr("a link").matrix))


async def test_two_people_share_one_screen_across_two_nodes(two_nodes):
    async with Client(two_nodes[0].address) as first, Client(two_nodes[1].address) as second:
        await second.join((await first.create()).room)
        await catch_up(first, second)
        screen = GameScreen(OneDevicePresenter(first, Address.read(two_nodes[0].address), other=second))
        async with NoughtsApp(screen).run_test(size=(80, 24)) as pilot:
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
        async with NoughtsApp(screen).run_test(size=(80, 24)) as pilot:
            relay.cut_off = True
            await pilot.press(*"b2a1c3r")
            await shows(pilot, "Resign for Ann (X)?")
            relay.mend()
            await eventually(lambda: first.state.moves == ("b2", "a1", "c3"))
            await pilot.press("y")
            await shows(pilot, "Ann (X) resigned.")
