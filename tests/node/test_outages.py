"""What a node says of its store: to its log, and to a client that asks."""

import asyncio
import re

from tests.harness.peer import play
from tests.harness.processes import eventually


async def test_each_spell_without_the_store_is_logged_once_with_its_cause_however_short(lab):
    redis = await lab.redis()
    server, relay = await lab.relayed_server(redis)
    x, _ = await lab.pair(server)
    relay.cut()
    await x.frame(len(x.frames), type="state")
    assert len(await server.outages()) == 1
    redis.kill()
    await server.until_health(503)
    assert [await x.refusal("move", cell="b2") for _ in range(3)] == ["unavailable"] * 3
    await redis.start()
    await server.until_health(200)
    assert [bool(cause) for cause in await server.outages()] == [True, True]


async def test_a_redis_user_who_may_not_write_rooms_is_one_outage_that_names_its_cause(lab):
    redis = await lab.redis()
    await redis.call("ACL", "SETUSER", "game", "on", ">hunter2", "~*", "&*", "+@all", "-set")
    server = await lab.server("--redis", redis.url.replace("//", "//game:hunter2@"))
    peer = await lab.peer(server)
    for _ in range(4):
        assert await peer.refusal("create") == "unavailable"
        await asyncio.sleep(0.4)  # The fault itself, which outlasts several beats that succeed.
    await eventually(lambda: server.logged("store_down"))
    await redis.call("ACL", "SETUSER", "game", "+set")
    await peer.insist("create")
    await server.until_health(200)
    [cause] = await server.outages()
    assert re.search("can't run|permission", cause)
    assert "hunter" not in server.output
    await play(*await lab.pair(server), "b2")
