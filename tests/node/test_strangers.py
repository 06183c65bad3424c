"""Reports, blocks, blocked words, and fair turns in the public list and among seekers."""

import pytest

from tests.harness.admin import PUBLIC, TOKEN, Admin, new_address
from tests.harness.processes import eventually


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
        assert (reply["code"], block["until"][:16].replace("T", " ") in reply["message"]) == ("blocked", True)
    listed = [state["room"] for state in (await ann.do("list_rooms"))["rooms"]]
    assert (ann.room in listed, other_room.room in listed) == (True, False)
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
async def test_one_who_failed_to_move_waits_behind_and_meets_nobody_twice_running(lab, store, how):
    server = await lab.server_on(store, *PUBLIC, "--grace", 60 if how == "leaves" else 4)
    addresses = {name: new_address() for name in ("idler", "Ann", "Bo", "Cy", "Di")}

    async def seek(name):
        return await lab.peer(server, "quick_match", name=name, address=addresses[name])

    idler, ann = await seek("idler"), await seek("Ann")
    # A second tab, which is waiting before the address has failed.
    early = await seek("idler")
    if how == "leaves":
        await idler.do("leave")
    else:
        if ann.mark == "X":
            await ann.do("move", cell="b2")
        await ann.until(lambda state: state["result"])
    await ann.do("leave")

    async def is_noted():
        kept = b"".join(file.read_bytes() for file in lab.folder.rglob("*") if file.is_file())
        return b"site:idlers" in kept

    await eventually(is_noted)
    ann = await seek("Ann")
    assert (ann.state["status"], (await seek("Bo")).room) == ("waiting", ann.room)
    assert (await seek("Cy")).room == early.room
    di = await seek("Di")
    assert (await seek("idler")).state["status"] == "waiting"
    assert (await seek("Bo")).room == di.room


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
