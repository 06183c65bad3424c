"""Patient rooms, terms and reactions on real nodes."""

import segno

from tests.harness.peer import play
from tests.harness.tournaments import gather, start

FAST = {"clock": {"initial": 15, "increment": 1}, "sharp": True}


async def test_a_friend_is_waited_for_across_a_restart_until_the_other_claims(lab, store):
    server = await lab.server_on(store, "--no-limits", "--grace", "0.5")
    x, o = await lab.pair(server, patient=True)
    await play(x, o, "b2")
    o.drop()
    claim_at = (await x.until(lambda state: state["claim_at"]))["claim_at"]
    while (reply := await x.ask("rename", name="Ann"))["now"] < claim_at + 500:
        assert (reply["state"]["result"], reply["state"]["deadlines"]) == (None, [])
    await server.stop()
    x = await lab.resumed(await server.start(), x)
    assert (await x.do("claim", game=1))["result"] == {"winner": "X", "reason": "abandoned", "lines": []}


async def test_a_patient_room_lasts_14_times_as_long_until_a_bot_sits_down(lab):
    redis = await lab.redis()
    ann = await lab.peer(await lab.server("--redis", redis.url, "--room-ttl", "10000"), "create", patient=True)
    assert 139_000 < await redis.call("TTL", key := f"noughts:room:{{{ann.room}}}") <= 140_000
    await ann.do("add_bot")
    assert 9_000 < await redis.call("TTL", key) <= 10_000


async def test_terms_and_reactions_cross_nodes(lab, nodes):
    x, o = await lab.pair(*nodes)
    spectator = await lab.peer(nodes[1], "watch", room=x.room)
    await x.do("react", reaction="hello")
    await spectator.until(lambda state: state["reaction"] == {"seat": 0, "reaction": "hello", "number": 1})
    assert await x.refusal("react", reaction="oops") == "rate_limited"
    assert await spectator.refusal("react", reaction="oops") == "not_a_player"
    await x.do("resign")
    await x.do("rematch", terms=FAST)
    seen = await o.until(lambda state: state["rematch_terms"] == FAST)
    state = await o.do("rematch", terms=seen["rematch_terms"])
    assert (state["game"], state["sharp"], state["turn"], state["time_control"]) == (2, True, "O", FAST["clock"])


async def test_a_tournament_and_a_quick_match_keep_their_terms(lab):
    server = await lab.server()
    host, [ann, bo] = await gather(lab, [server], ["Ann", "Bo"])
    await start(host, [ann, bo], 1)
    seekers = [await lab.peer(server, "quick_match") for _ in range(2)]
    await seekers[1].do("react", reaction="hello")
    await seekers[1].do("resign")
    asked = [(ann, "react", {"reaction": "oops"}), (ann, "claim", {}), (ann, "rematch", {"terms": {}})]
    for peer, kind, fields in [*asked, (seekers[0], "rematch", {"terms": {}})]:
        assert await peer.refusal(kind, **fields) == "not_here"


async def test_a_personal_links_qr_code_comes_over_the_socket_and_is_not_logged(lab):
    server = await lab.server("--log-level", "debug")
    ann = await lab.peer(server, "create")
    rows = (await ann.do("qr_code", text=(link := f"{server.site}/r/{ann.room}#key={ann.token}")))["rows"]
    assert [list(map(int, row)) for row in rows] == list(map(list, segno.make_qr(link, mask=2).matrix))
    for text in ("", "x" * 301, f"{link} é"):
        reply = await ann.ask("qr_code", text=text)
        assert (reply["code"], ann.token in reply["message"]) == ("bad_request", False)
    assert ann.token not in server.output
