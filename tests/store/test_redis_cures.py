"""A Redis that refuses a node is reported with the cure, and the cure works."""

import asyncio
import re
import ssl
import subprocess

import pytest

from noughts.store.base import StoreMisconfigured
from noughts.store.redis import RedisStore
from noughts.store.redis_address import RedisAddress
from noughts.store.redis_faults import ACL
from tests.harness.processes import ROOT, free_port, program
from tests.harness.replication import Replicated
from tests.harness.stores import use_once

SENTINEL_ACL = "+sentinel|master +sentinel|get-master-addr-by-name"


async def assert_cure(url, cure):
    with pytest.raises(StoreMisconfigured) as raised:
        await use_once(url)
    assert cure in str(raised.value)
    assert "hunter" not in str(raised.value)


async def test_a_user_with_too_few_rights_is_given_the_acl_of_the_manual(lab):
    redis = await lab.redis()
    url = redis.url.replace("//", "//game:hunter2@")
    for less in ("resetkeys", "resetchannels", "-evalsha", "-time", "-get", "-publish"):
        await redis.call("ACL", "SETUSER", "game", "reset", "on", ">hunter2", *ACL.split(), less)
        await assert_cure(url, ACL)
    await redis.call("ACL", "SETUSER", "game", *ACL.split())
    assert await use_once(url) == []
    await assert_cure(url.replace("hunter2", "hunter3"), "user:password@")
    assert ACL in (ROOT / "docs/redis.md").read_text()


async def test_sentinels_may_have_an_acl_user(lab):
    sentinel = await lab.sentinel()
    url = sentinel.store_url().partition("?")[0]
    login = "?sentinel_username=watcher&sentinel_password=hunter4"
    await assert_cure(url, "sentinel_password")
    await sentinel.call("ACL", "SETUSER", "watcher", "on", ">hunter4")
    await assert_cure(url + login, SENTINEL_ACL)
    await sentinel.call("ACL", "SETUSER", "watcher", *SENTINEL_ACL.split())
    await use_once(url + login)
    assert SENTINEL_ACL in (ROOT / "docs/redis.md").read_text()


async def test_each_step_to_a_redis_with_a_plain_openssl_authority_is_named(lab, monkeypatch):
    key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
    leaf = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
    for name, more in (("ca", ""), ("own", f"-CA ca.crt -CAkey ca.key {leaf}")):
        command = f"req -x509 {key} -subj /CN={name} -keyout {name}.key -out {name}.crt {more}"
        subprocess.run([program("openssl"), *command.split()], cwd=lab.folder, check=True, capture_output=True)
    authority, certificate, secret = (lab.folder / name for name in ("ca.crt", "own.crt", "own.key"))
    tls = ["--tls-cert-file", certificate, "--tls-key-file", secret, "--tls-ca-cert-file", authority]
    await lab.redis("--tls-port", port := free_port(), *tls)

    def as_in_python_3_13(make=ssl.create_default_context):
        context = make()
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", as_in_python_3_13)
    await assert_cure(f"redis://127.0.0.1:{port}", "rediss")
    await assert_cure(url := f"rediss://127.0.0.1:{port}", "ssl_ca_certs=FILE")
    await assert_cure(f"{url}?ssl_ca_certs={authority}.absent", "Check the files")
    await assert_cure(
        url := f"{url}?ssl_ca_certs={authority}", lenient := "ssl_exclude_verify_flags=VERIFY_X509_STRICT"
    )
    await assert_cure(url := f"{url}&{lenient}", "ssl_certfile=FILE&ssl_keyfile=FILE")
    await use_once(url := f"{url}&ssl_certfile={certificate}&ssl_keyfile={secret}")
    await assert_cure(url := url.replace("127.0.0.1", "localhost"), "ssl_check_hostname=false")
    await use_once(f"{url}&ssl_check_hostname=false")


async def test_a_url_of_the_wrong_kind_is_refused_with_the_right_one(lab, redis_cluster):
    await assert_cure(f"redis+cluster://127.0.0.1:{(await lab.redis()).port}", "as redis://")
    await assert_cure(f"{redis_cluster.replica.url}/2", "as redis+cluster://")
    for database in ("/2", "?db=2"):
        with pytest.raises(ValueError, match="database number"):
            await use_once(redis_cluster.store_url() + database)
    await use_once(f"{redis_cluster.store_url()}/0")
    for options in ([redis_cluster.master.url], [redis_cluster.other.url, "--replicas", 1]):
        status, line = await lab.failure("serve", "--port", 0, "--redis", *options)
        assert (status, "as redis+cluster://" in line, "running Redis" in line) == (1, True, False), line


@pytest.mark.parametrize(
    ("settings", "cures"),
    [
        ("--appendonly no --appendfsync everysec", ["appendonly yes", "appendfsync always"]),
        ("--no-appendfsync-on-rewrite yes", ["no-appendfsync-on-rewrite no"]),
        ("--maxmemory 1gb --maxmemory-policy volatile-lru", ["maxmemory-policy noeviction"]),
    ],
)
async def test_a_redis_that_would_forget_is_refused_untouched_and_the_cure_works(lab, settings, cures):
    redis = await lab.redis(*settings.split())
    status, line = await lab.failure("serve", "--port", 0, "--redis", redis.url)
    assert (status, "--allow-data-loss" in line, await redis.call("KEYS", "*")) == (1, True, [])
    assert re.findall(rf"redis-cli -h 127.0.0.1 -p {redis.port} config set (\S+ \w+)", line) == cures
    for cure in cures:
        await redis.call("CONFIG", "SET", *cure.split())
    assert await use_once(redis.url) == []


async def test_a_redis_may_sync_less_often_if_it_has_a_replica_or_hides_that_and_may_name_an_unused_policy(lab):
    lazy = ("--appendfsync", "everysec", "--maxmemory-policy", "allkeys-lru")
    hidden = await lab.redis(*lazy, "--rename-command", "CONFIG", "", "--rename-command", "INFO", "")
    for redis in (hidden, (await Replicated.start(lab, *lazy)).master):
        assert await use_once(redis.url) == []


async def test_a_running_node_only_warns_of_a_setting_even_after_an_outage(lab):
    redis = await lab.redis()
    store = RedisStore(RedisAddress(redis.url), asyncio.create_task)
    await store.connect(None)
    await redis.call("CONFIG", "SET", "appendonly", "no")
    await store.connect(None)
    assert "appendonly yes" in (await store.warnings())["store_unsafe"]
    await store.close()


async def test_a_redis_that_has_a_replica_and_cannot_wait_for_it_needs_leave_to_lose_data(lab):
    master = (await Replicated.start(lab, "--rename-command", "WAIT", "")).master
    await assert_cure(master.url, "--allow-data-loss")
    await lab.pair(await lab.server("--redis", master.url, "--allow-data-loss"))
