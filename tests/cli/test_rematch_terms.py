"""A rematch on new terms, in the Python client and on the full screen."""

import pytest

from noughts_cli import Client, Refused
from noughts_cli.present.room import updates
from noughts_cli.present.room.one_device import catch_up
from tests.harness.screens import in_room, shows, text_of, with_a_friend


async def test_the_api_takes_terms_in_plain_values(server):
    async with Client(server.address) as ann, Client(server.address) as bo:
        await bo.join((await ann.create()).room)
        await bo.resign()
        for wrong in ({"fast": True}, {"sharp": "yes"}, {"clock": ("a", 1)}, "sharp"):
            with pytest.raises(Refused, match="is not a set of terms"):
                await bo.rematch(terms=wrong)
        await bo.rematch(terms={"clock": "15+1", "sharp": True})
        await catch_up(ann, bo)
        state = await ann.rematch(terms=ann.state.rematch_terms)
        assert (state.game, state.sharp, state.time_control.initial) == (2, True, 15)


async def test_two_draws_suggest_new_terms_and_an_offer_is_accepted_as_shown(lab, server, monkeypatch):
    monkeypatch.setattr(updates, "TIME_TO_READ", 3600)
    async with with_a_friend(lab, server, name="Bo") as (pilot, client, o):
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
