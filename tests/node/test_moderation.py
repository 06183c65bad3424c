"""Reports, blocks, blocked words, and fair turns in the public list and among seekers."""

import asyncio

import pytest

from tests.harness.admin import PUBLIC, TOKEN, Admin, new_address
from tests.harness.processes import eventually
from tests.harness.virtual import on_virtual_nodes


async def test_a_reported_stranger_is_blocked_after_their_room_has_gone_and_can_still_play_friends(lab, site):
    admin, address = await Admin.on(lab, site[0]), new_address()
    pest = await lab.peer(site[1], "create", public=True, name="Pest", address=address)
    other_room = await lab.peer(site[1], "create", public=True, address=address)
    ann = await lab.peer(site[0], "join", room=pest.room, name="Ann", address=new_address())
    assert await admin.refusal("block", code=pest.room) == "bad_request"
    for reporter in (ann, ann, await lab.peer(site[1], address=new_address())):
        assert (await reporter.do("report_player", room=pest.room, seat=0))["type"] == "reported"
    assert await ann.refusal("report_player", room=pest.room, seat=1) == "bad_request"
    for peer in (pest, ann):
        await peer.do("leave")
    assert await admin.reports(pest.room) == [(0, "Pest", 2)]

    [block] = (await admin.do("block", code=pest.room, days=2))["blocks"]
    assert (block in (await admin.do("blocks"))["blocks"], await admin.reports(pest.room)) == (True, [])
    await ann.do("create", public=True)
    for kind, fields in [("quick_match", {}), ("create", {"public": True}), ("join", {"room": ann.room})]:
        reply = await pest.ask(kind, **fields)
        assert (reply["code"], "2 days" in reply["message"] or "48 hours" in reply["message"]) == ("blocked", True)
    listed = [state["room"] for state in (await ann.do("list_rooms"))["rooms"]]
    assert (ann.room in listed, other_room.room in listed) == (True, False)
    assert "may not play strangers" in (await other_room.frame(type="left", reason="closed"))["message"]
    assert await pest.refusal("join", room=other_room.room) == "unknown_room"
    friend = await lab.peer(site[0], "create")
    await pest.do("join", room=friend.room)
    assert await friend.refusal("report_player", room=friend.room, seat=1) == "not_here"
    assert await admin.refusal("block", code=friend.room, seat=1) == "not_here"

    await admin.do("unblock", block=f" {block['id'].upper()} ")
    assert await admin.refusal("unblock", block=block["id"]) == "bad_request"
    await lab.peer(site[1], "join", room=ann.room, address=address)
    assert (await admin.do("block", code=ann.room, seat=1))["blocks"][0]["id"] == block["id"]
    await ann.frame(type="left", reason="closed")


async def test_a_block_outlasts_a_restart_ends_in_time_and_keeps_no_address(lab, store):
    redis = await lab.redis()
    server = await lab.server(*PUBLIC, *(("--redis", redis.url) if store == "redis" else ()))
    admin, (address, brief) = await Admin.on(lab, server), (new_address(), new_address())
    seeker = await lab.peer(server, "quick_match", address=address)
    for each, days in ((address, 1), (brief, 0.00001)):
        await admin.do("block", code=(await lab.peer(server, "create", public=True, address=each)).room, days=days)
    assert (await lab.peer(server, "quick_match")).state["status"] == "waiting"
    await seeker.frame(type="left", reason="closed")
    server.kill()
    await server.start()
    assert await (await lab.peer(server, address=address)).refusal("quick_match") == "blocked"
    waiter = await lab.peer(server, address=brief)

    async def is_let_in():
        return (await waiter.ask("create", public=True))["type"] == "joined"

    await eventually(is_let_in)
    private = await lab.peer(server, "create", address=address)
    if store == "redis":
        assert [b"address" in await redis.record(each.room) for each in (waiter, private)] == [True, False]
    kept = b"".join(file.read_bytes() for file in lab.folder.rglob("*") if file.is_file())
    assert (private.room.encode() in kept, b"10.77." in kept) == (True, False)


async def test_one_address_can_make_only_so_many_reports(lab):
    server = await lab.server(*PUBLIC)
    rooms, reporter = [(await lab.peer(server, "create", public=True)).room for _ in range(21)], await lab.peer(server)
    replies = [(await reporter.ask("report_player", room=room, seat=0)).get("code") for room in [*rooms, rooms[0]]]
    assert replies == [None] * 20 + ["rate_limited", None]
    await lab.peer(server, "report_player", room=rooms[-1], seat=0, address=new_address())


async def test_no_address_can_own_the_public_list(lab, store):
    server, hog = await lab.server_on(store, *PUBLIC), new_address()
    waiting = await lab.peer(server, "create", public=True, address=new_address())
    playing = await lab.peer(server, "create", public=True, bot="easy", address=new_address())
    for _ in range(60):
        await lab.peer(server, "create", public=True, address=hog)
    listed = [state["room"] for state in (await waiting.do("list_rooms"))["rooms"]]
    assert (len(listed), listed[0], listed[-1]) == (50, waiting.room, playing.room)


@pytest.mark.parametrize("how", ["leaves", "never moves"])
def test_one_who_failed_to_move_waits_behind_others_but_meets_whoever_is_left_within_ten_seconds(how):
    @on_virtual_nodes()
    async def check(lab, one, two):
        async def seek(name, node=one):
            return await lab.peer(node, "quick_match", name=name, address=f"10.0.0.{ord(name[0])}")

        async def meet(*peers):
            async with asyncio.timeout(10):
                await asyncio.gather(*(each.until(lambda state: state["status"] == "playing") for each in peers))
            return len({each.room for each in peers}) == 1

        idler, ann = await seek("idler"), await seek("Ann")
        if how == "leaves":
            await idler.do("leave")
        else:
            await (ann.do("move", cell="b2") if ann.mark == "X" else asyncio.sleep(0))
            await asyncio.sleep(70)
        await ann.do("leave")
        idler, ann = await seek("idler", two), await seek("Ann")
        await asyncio.sleep(5)
        assert await meet(ann, await seek("Bo"))
        assert await meet(idler, await seek("Cy"))
        assert await meet(await seek("Di"), await seek("idler", two))
        assert await meet(await seek("idler"), await seek("idler", two))

    check()


async def test_a_block_closes_only_the_players_own_rooms_tells_them_at_once_and_stops_their_rematches(lab, site):
    admin, address = await Admin.on(lab, site[0]), new_address()
    ann, bo, cy = [await lab.peer(site[0], "create", public=True, address=new_address()) for _ in range(3)]
    gone, here, earlier = [await lab.peer(site[1], "join", room=it.room, address=address) for it in (ann, bo, cy)]
    for each in (ann, bo):
        await each.do("report_player", room=each.room, seat=1)
    await gone.do("leave")
    await lab.peer(site[1], "join", room=ann.room, address=new_address())
    await earlier.do("resign")
    await earlier.do("rematch")
    assert (await admin.do("block", code=ann.room))["closed"] == [bo.room]
    told, untold = await here.frame(type="left"), await bo.frame(type="left")
    assert ("7 days" in told["message"], untold) == (True, {"type": "left", "reason": "closed"})
    assert [await each.refusal("rematch") for each in (earlier, cy)] == ["blocked", "opponent_left"]
    assert (await ann.do("move", cell="b2"))["status"] == "playing"


async def test_a_block_is_for_the_seated_player_who_was_shown_and_never_for_a_namesake(lab, site):
    admin, ann = await Admin.on(lab, site[0]), await lab.peer(site[0], "create", public=True, address=new_address())
    bo = await lab.peer(site[1], "join", room=ann.room, name="Bo", address=new_address())
    shown = (await admin.do("rooms"))["ids"][ann.room][1]
    await bo.do("leave")
    await lab.peer(site[1], "join", room=ann.room, name="Bo", address=new_address())
    assert await admin.refusal("block", code=ann.room, seat=1, name="Bo", report=shown) == "stale"
    shown = (await admin.do("rooms"))["ids"][ann.room][1]
    assert (await admin.do("block", code=ann.room, report=shown))["closed"] == [ann.room]


async def test_a_blocked_word_is_refused_wherever_a_name_or_a_title_is_given(lab, public_sites):
    server = public_sites["sqlite"][0]
    x, peer = await lab.peer(server, "create", name="Prudence"), await lab.peer(server)
    host = await lab.peer(server, "create_tournament", title="Very good")
    code = host.tournament["code"]
    await lab.peer(server, "enter_tournament", tournament=code, name="Ann")
    tries = [
        *((peer, kind, {"name": "RUDE"}) for kind in ("create", "quick_match")),
        (peer, "join", {"room": x.room, "name": "a rude boy"}),
        (x, "rename", {"name": "A$$"}),
        (peer, "create_tournament", {"title": "A very  bad cup"}),
        (peer, "enter_tournament", {"tournament": code, "name": "rude"}),
        (host, "rename_player", {"player": 1, "name": "rude"}),
    ]
    assert {await asker.refusal(kind, **fields) for asker, kind, fields in tries} == {"name_refused"}


@pytest.mark.parametrize("culprit", range(3))
async def test_a_block_never_guesses_between_those_who_had_one_seat_and_one_name(lab, site, culprit):
    admin, addresses = await Admin.on(lab, site[0]), [new_address() for _ in range(3)]
    ann = await lab.peer(site[0], "create", public=True, name="Ann", address=new_address())
    for address in addresses[:2]:
        guest = await lab.peer(site[1], "join", room=ann.room, name="Bo", address=address)
        await ann.do("report_player", room=ann.room, seat=1)
        await guest.do("leave")
    await lab.peer(site[1], "join", room=ann.room, name="Bo", address=addresses[2])
    second, first = [each["id"] for each in (await admin.do("reports"))["reports"] if each["room"] == ann.room]

    unsure = (await admin.peer.ask("admin_block", admin_token=TOKEN, code=ann.room, seat=1))["message"]
    assert unsure == f"Say which seat or report: Bo in seat 1 (report {first}) or Bo in seat 1 (report {second})."
    assert {await admin.refusal("block", code=ann.room, **whom) for whom in ({"name": "Cy"}, {"report": "0"})} == {
        "stale"
    }
    await admin.do("block", code=ann.room, **[{"report": first}, {"report": second}, {"name": "bo"}][culprit])
    replies = [await (await lab.peer(site[0], address=each)).ask("create", public=True) for each in addresses]
    assert [each.get("code") == "blocked" for each in replies] == [index == culprit for index in range(3)]
