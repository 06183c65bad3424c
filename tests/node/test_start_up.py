"""A node starts on a Redis that is slow, and says in one line why a Redis or a setting will not do."""

import asyncio

import click
import pytest

from noughts.node.settings import Settings
from noughts_cli.commands import backup, serve
from noughts_cli.errors import Problem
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


@pytest.mark.parametrize(
    ("meant", "variables"),
    [
        ("NO_STRANGERS", "NOUGHTS_NO_STRANGER noughts_no_strangers NOUGHT_NO_STRANGERS NOUGHTS_NOSTRANGERS"),
        ("NO_STRANGERS", "NOUGHTSNO_STRANGERS NAUGHTS_NO_STRANGERS NOUGHTS_NO-STRANGERS NOUGHTS_STRANGERS"),
        ("SOCKETS_PER_ADDRESS", "NOUGHT_SOCKETS_PER_ADRESS NOUGTHS__SOCKETS_PER_ADDRESS"),
        ("TRUSTED_PROXY", "NOUGHTS_TRUSTED_PROXIES"),
        ("PORT", "NOUGHTS_PROT"),
        ("REDIS", "NOUGHTS_REDIS_URL"),
        ("DATA", "NOUGHTS_DATA_DIR"),
    ],
)
def test_a_near_miss_of_a_setting_is_refused_with_the_right_name(monkeypatch, meant, variables):
    for variable in variables.split():
        monkeypatch.setattr("os.environ", {variable: "1"})
        with click.Context(serve.serve), pytest.raises(Problem, match=f"^{variable} .* NOUGHTS_{meant},"):
            serve.refuse_near_misses()


@pytest.mark.parametrize("command", [serve.serve, backup.backup])
def test_every_setting_passes_and_so_do_the_variables_of_others(monkeypatch, command):
    names = [each.name.upper() for each in serve.serve.params] + ["SERVER", "NAME", "HOME", "VERSION", "REDIS_PASSWORD"]
    ends = ("PORT", "SERVICE_HOST", "SERVICE_PORT", "SERVICE_PORT_HTTP", "PORT_80_TCP", "PORT_8765_TCP_ADDR")
    names += [f"{service}{end}" for service in ("", "1_", "DB_", "REDIS_", "PROXY_", "SERVER_") for end in ends]
    variables = ["NOUGHTS", "THOUGHTS_DATA", "PORT", *(f"NOUGHTS_{name}" for name in names)]
    monkeypatch.setattr("os.environ", dict.fromkeys(variables, "tcp://10.0.0.1:80"))
    with click.Context(command):
        assert serve.refuse_near_misses() is None


@pytest.mark.parametrize("command", [("serve", "--port", "0"), ("backup", "site.backup")])
async def test_no_command_uses_another_store_because_of_a_near_miss(lab, command):
    started = await lab.command(*command, env={"noughts_data": "elsewhere"})
    assert await started.finish() == 2
    assert started.errors == "noughts_data is not a setting. Name it NOUGHTS_DATA, or unset it.\n"
    assert not (lab.folder / "data").exists()


async def test_all_addresses_of_ipv6_include_those_of_ipv4(lab):
    assert await (await lab.server("--host", "::")).health() == 200


async def test_the_variable_that_kubernetes_sets_is_not_taken_for_a_port(lab):
    command = await lab.command("serve", "--host", "no host", env={"NOUGHTS_PORT": "tcp://10.0.0.1:1234"})
    assert (await command.finish(), "port 8765" in command.errors) == (1, True), command.errors
