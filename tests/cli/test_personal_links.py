"""Personal links in the Python client."""

import pytest

from noughts_cli import Client, Refused


async def test_the_api_takes_a_personal_link(server):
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
