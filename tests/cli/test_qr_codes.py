"""QR codes in the terminal."""

import pytest
import segno

from noughts_cli.present.personal_link import qr_code
from tests.harness.screens import in_room, shows, text_of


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
