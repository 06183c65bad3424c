"""A node starts on a Redis that is slow, and says in one line why a Redis or a setting will not do."""

import asyncio

import pytest

from noughts.node.settings import Settings
from tests.harness.peer import play
from tests.harness.processes import eventually


async def test_a_node_starts_on_a_tls_redis_200_ms_away(lab):
    _, port, authority = await lab.tls_redis("--requirepass", "hunter2")
    relay = await lab.relay(port)
    relay.delay = 0.1
    server = await lab.server("--redis", f"rediss://:hunter2@{relay.address}/3?ssl_ca_certs={authority}")
    await play(*await lab.pair(server), "b2")
    assert not server.logged("store_down")


async def test_a_node_starts_on_a_redis_that_is_frozen_for_its_first_3_s(lab):
    redis = await lab.redis()
    relay = await lab.relay(redis.port)
    redis.freeze()
    starting = asyncio.create_task(lab.server("--redis", f"redis://{relay.address}"))
    await eventually(lambda: relay.pipes)
    await asyncio.sleep(3)  # The fault itself, not a wait for anything.
    redis.thaw()
    await play(*await lab.pair(await starting), "b2")


async def test_a_tls_option_that_redis_py_does_not_know_gets_one_line(lab):
    _, port, _ = await lab.tls_redis()
    await lab.failure("serve", "--port", "0", "--redis", f"rediss://127.0.0.1:{port}?ssl_cert_reqs=CERT_NONE")


async def test_no_node_has_a_short_admin_token(lab):
    assert "at least 16" in (await lab.failure("serve", "--port", "0", "--admin-token", "x" * 15))[1]
    for short in ("x", " " * 16, " " + "x" * 15):
        with pytest.raises(ValueError, match="openssl rand"):
            Settings(admin_token=short)
    assert Settings(admin_token="x" * 16).admin_token
