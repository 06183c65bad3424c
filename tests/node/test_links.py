"""Personal links that work once."""

import pytest
import segno

from tests.harness.admin import TOKEN
from tests.harness.tournaments import gather

NONCE, ANOTHER = "the nonce of this device", "that of some other device"


@pytest.fixture(params=["seat", "place", "host"])
async def held(request, lab, nodes):
    """A peer, its token, the code, and the request with which a key leads to its place."""
    if request.param == "seat":
        peer, _ = await lab.pair(*nodes)
        return peer, peer.token, peer.room, {"kind": "resume", "room": peer.room}
    host, [player] = await gather(lab, nodes, ["Ann"])
    peer, code = host if request.param == "host" else player, host.tournament["code"]
    return peer, peer.entry_token, code, {"kind": "enter_tournament", "tournament": code}


async def token_for(lab, node, kind, **fields):
    reply = await (await lab.peer(node)).ask(kind, **fields)
    return reply.get("token") or reply["code"]


async def test_a_link_gives_the_real_token_once_and_then_only_to_a_retry_by_that_device(lab, nodes, held):
    peer, token, code, entry = held
    key = (await peer.do("create_link", code=code, token=token))["key"]
    assert (await peer.do("create_link", code=code, token=token))["key"] == key != token
    tries = [{"nonce": NONCE}, {"nonce": ANOTHER}, {}, {"nonce": NONCE}]
    found = [await token_for(lab, nodes[1], **entry, token=key, **each) for each in tries]
    assert found == [token, "bad_token", "bad_token", token]
    assert await token_for(lab, nodes[1], **entry, token=f"{key} {NONCE}") == "bad_token"
    fresh = (await peer.do("create_link", code=code, token=token))["key"]
    assert [await token_for(lab, nodes[0], **entry, token=fresh) for _ in range(2)] == [token, "bad_token"]
    assert await peer.refusal("create_link", code=code, token=key) == "bad_token"


async def test_listing_spends_no_link_and_a_spent_one_takes_no_free_seat(lab, server):
    ann = await lab.peer(server, "create", name="Ann")
    version, key = ann.state["version"], (await ann.do("create_link", code=ann.room, token=ann.token))["key"]

    async def listed():
        return (await ann.do("list_seats", seats=[{"room": ann.room, "token": key}]))["seats"][0]

    assert (await listed())["state"]["version"] == version
    assert [await token_for(lab, server, "join", room=ann.room, token=key) for _ in range(2)] == [
        ann.token,
        "bad_token",
    ]
    assert await listed() is None


async def test_listing_names_the_place_that_a_token_or_a_key_holds_and_writes_nothing(lab):
    redis = await lab.redis()
    server = await lab.server("--redis", redis.url)
    host, [ann] = await gather(lab, [server], ["Ann"])
    code, visitor = host.tournament["code"], await lab.peer(server)
    key = (await ann.do("create_link", code=code, token=ann.entry_token))["key"]
    [record] = await redis.call("KEYS", f"*{code}*")
    stored = await redis.call("DUMP", record), await redis.call("PEXPIRETIME", record)

    async def places(*tokens):
        reply = await visitor.do("list_seats", seats=[{"room": code, "token": each} for each in tokens])
        assert reply["seats"] == [None] * len(tokens)
        return reply["places"]

    anns = {"player": 1, "host": False, "name": "Ann", "title": host.tournament["title"], "status": "open"}
    hosts = anns | {"player": None, "host": True, "name": None}
    assert await places(host.entry_token, "wrong", ann.entry_token, key) == [hosts, None, anns, anns]
    assert (await redis.call("DUMP", record), await redis.call("PEXPIRETIME", record)) == stored
    await host.do("remove_player", player=1)
    assert await places(ann.entry_token, key) == [None, None]


async def test_an_admins_link_works_once_and_ends_the_hosts_earlier_one(lab):
    server = await lab.server("--admin-token", TOKEN)
    host, _ = await gather(lab, [server], [])
    entry = {"kind": "enter_tournament", "tournament": (code := host.tournament["code"])}
    old = (await host.do("create_link", code=code, token=host.entry_token))["key"]
    new = await host.do("admin_host", admin_token=TOKEN, code=code)
    found = [await token_for(lab, server, **entry, token=each) for each in (old, new["key"], new["key"], new["token"])]
    assert found == ["bad_token", new["token"], "bad_token", new["token"]]
    stored = b"".join(file.read_bytes() for file in server.data.iterdir())
    assert not [each for each in (host.entry_token, old, new["key"], new["token"]) if each.encode() in stored]


async def test_a_personal_links_qr_code_comes_over_the_socket_and_is_not_logged(lab):
    server = await lab.server("--log-level", "debug")
    ann = await lab.peer(server, "create")
    rows = (await ann.do("qr_code", text=(link := f"{server.site}/r/{ann.room}#key={ann.token}")))["rows"]
    assert [list(map(int, row)) for row in rows] == list(map(list, segno.make_qr(link, mask=2).matrix))
    for text in ("", "x" * 301, f"{link} é"):
        reply = await ann.ask("qr_code", text=text)
        assert (reply["code"], ann.token in reply["message"]) == ("bad_request", False)
    assert ann.token not in server.output
