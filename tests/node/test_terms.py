"""A rematch's terms, on real nodes."""

from tests.harness.tournaments import gather, start

FAST = {"clock": {"initial": 15, "increment": 1}, "sharp": True}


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
