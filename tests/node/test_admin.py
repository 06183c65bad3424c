"""What whoever runs a site can do, on both stores and across nodes."""

import asyncio
import json
from importlib.metadata import version

import pytest

from tests.harness.admin import PUBLIC, TOKEN, Admin, new_address
from tests.harness.peer import play
from tests.harness.processes import eventually
from tests.harness.tournaments import gather, play_both, start

X_WINS = "a1 a2 b1 b2 c1"


async def test_only_the_token_is_an_admin_and_guesses_are_limited_and_nothing_secret_is_logged(lab, server):
    assert await (await Admin.on(lab, server)).refusal("status") == "not_an_admin"
    assert await (await lab.peer(server)).refusal("admin_status", admin_token="") == "not_an_admin"
    site = await lab.server(*PUBLIC)
    guesser, admin = await lab.peer(site, address=new_address()), await Admin.on(lab, site)
    guesses = ["", TOKEN[:-1], TOKEN + "!", TOKEN.upper(), "\u00e9" * 28, "sixth", TOKEN]
    refusals = [await guesser.refusal("admin_status", admin_token=guess) for guess in guesses]
    assert refusals == ["not_an_admin"] * 5 + ["rate_limited"] * 2

    room = (await lab.peer(site, "create", name="Zaphod")).room
    for _ in range(3):
        await admin.peer.do("admin_status", admin_token=f" {TOKEN}\n")
    await admin.erase("Zaphod")
    await admin.do("close", code=room)
    assert await admin.refusal("close", code=room) == "unknown_room"
    await site.stop()
    events = [event for event in site.events() if event["event"].startswith("admin")]
    assert [(each["event"], each.get("code"), each.get("refused")) for each in events] == [
        *[("admin_refused", None, None)] * 5,
        ("admin_status", None, None),
        ("admin_erase", None, None),
        ("admin_close", room, None),
        ("admin_close", room, "unknown_room"),
    ]
    assert [secret for secret in ("horse", "Zaphod") if secret in site.output] == []


async def test_status_has_every_node_on_the_store_and_no_other(lab):
    redis = await lab.redis()
    here, there, _ = await asyncio.gather(
        lab.server("--redis", redis.url, *PUBLIC),
        lab.server("--redis", redis.url),
        lab.server("--redis", f"{redis.url}/1"),
    )
    await lab.pair(here, there)
    await lab.peer(there, "create")
    admin, names = await Admin.on(lab, here), [each.logged("started")[0]["node"][:10] for each in (here, there)]

    async def seen():
        status = await admin.do("status")
        nodes = {
            each["name"]: (each["version"], each["sockets"], each["rooms"], each["healthy"]) for each in status["nodes"]
        }
        return nodes, status["players"], status["games"]

    async def becomes(nodes, players, games):
        async def check():
            return await seen() == (dict(zip(names, nodes, strict=False)), players, games)

        await eventually(check)

    ours = version("noughts")
    await becomes([(ours, 2, 1, True), (ours, 2, 2, True)], 3, 1)
    there.freeze()
    await becomes([(ours, 2, 1, True), (None, None, None, False)], 1, 1)
    redis.kill()
    await becomes([(ours, 2, 1, False)], 1, 1)
    assert (await admin.do("status"))["store_up"] is False


async def test_closing_tells_everyone_and_leaves_nothing(lab, site):
    admin, (x, o) = await Admin.on(lab, site[0]), await lab.pair(*site, public=True)
    watcher = await lab.peer(site[1], "watch", room=x.room)
    assert x.room in [state["room"] for state in (await admin.do("rooms"))["rooms"]]
    assert (await admin.do("close", code=f"https://example.org/r/{x.room.lower()}"))["kind"] == "room"
    for peer in (x, o, watcher):
        await peer.frame(type="left", reason="closed")
    assert await x.refusal("resume", room=x.room, token=x.token) == "unknown_room"

    host, players = await gather(lab, site[::-1], ["Ann", "Bo"])
    await start(host, players, 1)
    assert (await admin.do("close", code=host.tournament["code"]))["kind"] == "tournament"
    for peer in (host, *players):
        await peer.frame(type="left_tournament", reason="expired")
    assert await admin.peer.refusal("watch", room=players[0].room) == "unknown_room"


async def test_a_damaged_record_can_be_closed(lab):
    redis = await lab.redis()
    admin = await Admin.on(lab, await lab.server("--redis", redis.url, *PUBLIC))
    await redis.call("SET", "noughts:room:{222222}", "0123456789abcdef{no")
    assert await admin.erase("Ann") == set()
    await admin.do("close", code="222222")
    assert await redis.record("222222") == b""


async def test_a_new_host_link_ends_the_old_one(lab, site):
    (host, _), admin = await gather(lab, site[::-1], []), await Admin.on(lab, site[0])
    code = host.tournament["code"]
    token = (await admin.do("host", code=code))["token"]
    await host.frame(type="left_tournament", reason="removed")
    assert await host.refusal("enter_tournament", tournament=code, token=host.entry_token) == "bad_token"
    assert (await host.do("enter_tournament", tournament=code, token=token))["host"]
    assert await admin.refusal("host", code=(await lab.peer(site[0], "create")).room) == "unknown_tournament"


async def test_erase_goes_on_from_any_cursor_that_a_redis_can_give(lab, site):
    admin = await Admin.on(lab, site[0])
    for cursor in (2**63, 2**64 - 1):
        assert await admin.erase("Nobody At All", cursor=cursor) == set()
    assert await admin.refusal("erase", name="Nobody At All", cursor=2**64) == "bad_request"


async def test_erase_finds_a_whole_name_wherever_it_is_kept(lab, site):
    name, admin = "Wolfgang Straße-Brückner", await Admin.on(lab, site[0])
    renamed = await lab.peer(site[1], "create", name=name.upper().replace("SS", "ß"))
    opponent = await lab.peer(site[1], "join", room=renamed.room, name="Wolfgang")
    await renamed.until(lambda state: state["status"] == "playing")
    await play(renamed, opponent, X_WINS)
    await renamed.do("rename", name="Wolf")
    pests = [await lab.peer(site[1], "create", name=name, public=True, address=new_address()) for _ in range(2)]
    for pest in pests:
        await opponent.do("report_player", room=pest.room, seat=0)
    await admin.do("block", code=pests[1].room)
    host, players = await gather(lab, site, [name, name.lower()])
    await start(host, players, 1)
    await play_both(*players, X_WINS, X_WINS)
    teacher, _ = await gather(lab, site, [name], nicknames=True)

    everywhere = {
        *(("room", each.room) for each in (renamed, pests[0])),
        *(("tournament", each.tournament["code"]) for each in (host, teacher)),
        ("report", pests[0].room),
        ("block", pests[1].room),
    }
    assert await admin.erase(f" {name.swapcase().replace('SS', 'ß')} ", dry_run=True) == {
        *everywhere,
        ("room", players[0].room),
    }
    only_there = {("room", pests[0].room), ("report", pests[0].room)}
    assert await admin.erase(name, code=pests[0].room) == only_there
    assert await admin.erase(name) - {("room", players[0].room)} == everywhere - only_there
    assert await admin.erase(name, dry_run=True) == set()

    await players[1].until(
        lambda state: {each["name"] for each in state["players"].values()} == {"Anonymous", "Anonymous (2)"}
    )
    watcher = await lab.peer(site[0], "watch", room=renamed.room)
    assert (await watcher.do("list_games"))["games"][0]["players"] == {"X": "Anonymous", "O": "Wolfgang"}
    sent = [await admin.do("reports"), await admin.do("blocks")]
    for each in (host, teacher):
        sent.append(
            await (
                await lab.peer(site[0], "enter_tournament", tournament=each.tournament["code"], token=each.entry_token)
            ).do("tournament_report")
        )
    assert "olfgang" not in json.dumps(sent).lower()
    assert [await admin.refusal("erase", name=" "), await admin.refusal("erase", name=name, code="222222")] == [
        "bad_request",
        "unknown_room",
    ]


@pytest.mark.parametrize(("stored", "typed"), [("Zoë O\u2019Neil", "zoë o'neil"), ("İpek Işık", "İPEK IŞIK")])
async def test_erase_finds_a_name_from_another_keyboard_and_as_a_title(lab, site, stored, typed):
    room = (await lab.peer(site[1], "create", name=stored)).room
    host = await lab.peer(site[1], "create_tournament", title=stored)
    code = host.tournament["code"]
    assert await (await Admin.on(lab, site[0])).erase(typed) == {("room", room), ("tournament", code)}
    assert (await lab.peer(site[0], "watch_tournament", tournament=code)).tournament["title"] == "Anonymous"
