"""Patient rooms, on real nodes."""

from tests.harness.peer import play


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
