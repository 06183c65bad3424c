"""`noughts backup` and `noughts restore`."""

import asyncio
import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from noughts.node import backup
from noughts.store.base import StoreDown
from noughts.store.redis import RedisStore
from noughts.store.redis_address import RedisAddress
from noughts.store.sqlite import SqliteStore
from tests.harness.peer import play
from tests.harness.processes import eventually

ADMIN = "a long enough admin token"


async def store_of(lab, kind):
    return ("--redis", (await lab.redis()).url) if kind == "redis" else ("--data", lab.place())


async def succeeds(lab, *args):
    command = await lab.command(*args)
    assert await command.finish() == 0, command.errors
    return command.output + command.errors


async def a_round(lab, server):
    host = await lab.peer(server)
    code = (await host.do("create_tournament", title="Class"))["tournament"]["code"]
    pupils = [await lab.peer(server) for _ in range(2)]
    tokens = [
        (await each.do("enter_tournament", tournament=code, name=name))["token"]
        for each, name in zip(pupils, "AB", strict=True)
    ]
    return host, code, tokens


@pytest.mark.parametrize(("source", "target"), [("sqlite", "redis"), ("redis", "sqlite")])
async def test_a_site_moves_whole_from_a_running_server_to_the_other_store(lab, source, target):
    old_store, new_store, file = await store_of(lab, source), await store_of(lab, target), lab.place()
    options = ("--admin-token", ADMIN, "--trusted-proxy", "127.0.0.1")
    old = await lab.server(*old_store, *options)
    x, o = await lab.pair(old, clock={"initial": 60}, public=True)
    await play(x, o, "b2 a1")
    host, code, tokens = await a_round(lab, old)
    [pairing] = (await host.do("start_round", round=1))["tournament"]["pairings"]
    pest = await lab.peer(old, "create", address="203.0.113.7", public=True)
    await host.do("admin_block", admin_token=ADMIN, code=pest.room)
    counts = "2 rooms, 1 tournament and 2 other records"

    assert counts in await succeeds(lab, "backup", file, *old_store)
    assert file.stat().st_mode & 0o777 == 0o600
    assert "using" in (await lab.failure("restore", file, *old_store))[1]
    await old.stop()
    assert "already holds a site" in (await lab.failure("restore", file, *old_store))[1]
    said = await succeeds(lab, "restore", file, *new_store)
    assert (counts in said, "name erased since then is back" in said) == (True, True)

    new = await lab.server(*new_store, *options)
    visitor = await lab.peer(new, address="203.0.113.7")
    assert (await visitor.do("admin_status", admin_token=ADMIN))["stored"] == {"rooms": 2, "tournaments": 1}
    assert await visitor.refusal("quick_match") == "blocked"
    x, o = await lab.resumed(new, x), await lab.resumed(new, o)
    assert x.state["moves"] == ["b2", "a1"]
    assert [each["room"] for each in (await o.do("list_rooms"))["rooms"]] == [x.room]
    first = await lab.peer(new, "resume", room=pairing["room"], token=tokens[0])
    await first.do("resign")
    host = await lab.peer(new)
    await host.do("watch_tournament", tournament=code)
    await eventually(
        lambda: any(
            player["points"] for frame in host.frames for player in frame.get("tournament", {}).get("players", ())
        )
    )


async def test_clocks_keep_their_time_and_records_their_date_however_old_the_backup(lab):
    server, file = await lab.server(), lab.place()
    x, o = await lab.pair(server, clock={"initial": 60})
    await play(x, o, "b2 a1")
    await lab.peer(server, "create", bot="easy")
    await server.stop()
    await succeeds(lab, "backup", file, "--data", server.data)
    header, timed, old = map(json.loads, gzip.decompress(file.read_bytes()).splitlines())
    timed["expires"] -= 80_000_000
    old["expires"] -= 90_000_000
    file.write_bytes(gzip.compress("\n".join(map(json.dumps, (header, timed, old))).encode()))
    redis = await lab.redis()
    assert "Left out 1 that had expired" in await succeeds(lab, "restore", file, "--redis", redis.url)
    assert 6_300_000 < await redis.call("PTTL", f"noughts:room:{{{x.room}}}") < 6_400_000
    timing = timed["record"]["room"]["timing"]
    left = timing["left"]["X"] - max(0, header["time"]["now"] - timing["since"])
    assert abs((await lab.resumed(await lab.server("--redis", redis.url), x)).state["clock"]["X"] - left) < 500


async def test_a_bad_file_changes_nothing_and_a_backup_overwrites_no_other_file(lab):
    server, file, target = await lab.server(), lab.place(), lab.place()
    await lab.pair(server)
    await succeeds(lab, "backup", file, "--data", server.data)
    whole = file.read_bytes()
    assert "no rooms.db" in (await lab.failure("backup", file, "--data", target))[1]
    assert file.read_bytes() == whole
    newer = gzip.compress(gzip.decompress(whole).replace(b'"format":1', b'"format":99', 1))
    flipped = whole[:-6] + bytes([whole[-6] ^ 1]) + whole[-5:]
    for data, words in [(whole[:-3], "cut off"), (flipped, "damaged"), (newer, "newer"), (b"notes", "not a backup")]:
        file.write_bytes(data)
        assert words in (await lab.failure("restore", file, "--data", target))[1]
    assert "not a backup" in (await lab.failure("backup", file, "--data", server.data))[1]
    assert (target.exists(), file.read_bytes(), list(lab.folder.glob(".*unfinished"))) == (False, b"notes", [])


async def test_a_restore_that_is_cut_short_keeps_nodes_out_and_can_be_run_again(lab):
    server, file, target = await lab.server(), lab.place(), lab.place()
    x, _ = await lab.pair(server)
    await succeeds(lab, "backup", file, "--data", server.data)
    await (store := SqliteStore(target, asyncio.create_task)).connect(None)
    with pytest.raises(StoreDown):
        await backup.restore(store, file, lambda count: setattr(store, "fault", "cut"))
    await store.close()
    assert "restore into it has not finished" in (await lab.failure("serve", "--port", 0, "--data", target))[1]
    assert "Restored 1 room," in await succeeds(lab, "restore", file, "--data", target)
    assert (await lab.resumed(await lab.server("--data", target), x)).state["status"] == "playing"


@pytest.mark.parametrize("starts", ["before the tournament is read", "after"])
async def test_a_round_that_starts_in_mid_backup_is_there_with_its_rooms_or_not_at_all(lab, starts):
    redis, file = await lab.redis(), lab.place()
    host, code, _ = await a_round(lab, await lab.server("--redis", redis.url))
    await (store := RedisStore(RedisAddress(redis.url), asyncio.create_task)).connect(None)
    real_scan = store.scan

    async def scan(cursor, count):
        """The first page is the tournament. The second is its rooms, unless the scan had passed their place."""
        if (cursor == 1) == (starts == "after"):
            await host.do("start_round", round=1)
        page = (await real_scan(0, 99))[1]
        rooms = {each: page[each] for each in page if each != code and starts == "after"}
        return (0, rooms) if cursor else (1, {code: page[code]})

    store.scan = scan
    counts = (await backup.back_up(store, file, lambda count: None)).counts
    await store.close()
    assert (counts["tournament"], counts["room"]) == (1, 0 if starts == "after" else 1)


async def test_a_backup_of_a_damaged_file_saves_the_rest_and_names_what_it_could_not_read(lab):
    server = await lab.server()
    peers = [await lab.peer(server, "create", name=f"Player {number:02}") for number in range(30)]
    await server.stop()
    await succeeds(lab, "backup", earlier := lab.place(), "--data", server.data)
    whole = earlier.read_bytes()
    await lab.server("--redis", empty := (await lab.redis()).url)
    assert "is empty" in (await lab.failure("backup", earlier, "--redis", empty))[1]
    data = (path := server.data / "rooms.db").read_bytes()
    start = data.index(b"Player 15") // 1024 * 1024
    lost = {peer.room for number, peer in enumerate(peers) if b"Player %02d" % number in data[start : start + 1024]}
    path.write_bytes(data[:start] + bytes(1024) + data[start + 1024 :])
    command = await lab.command("backup", earlier, "--data", server.data)
    assert (await command.finish(), earlier.read_bytes() == whole) == (1, True)
    said = command.output + command.errors
    assert backup.verify(earlier.with_name(f"{earlier.name}.partial")) >= 30 - len(lost)
    assert (f"{30 - len(lost)} rooms" in said, {peer.room for peer in peers if peer.room in said}) == (True, lost)
    await server.start()
    visitor = await lab.peer(server)
    assert await visitor.refusal("watch", room=peers[15].room) == "unreadable_room"
    assert (await lab.resumed(server, peers[0])).state["status"] == "waiting"
    assert not server.logged("store_down")


async def test_a_copy_by_sqlite_itself_is_whole_while_the_server_runs(lab):
    server = await lab.server()
    x, o = await lab.pair(server)
    await play(x, o, "b2 a1")
    (folder := lab.place()).mkdir()
    with closing(sqlite3.connect(server.data / "rooms.db")) as database:
        database.execute(f"VACUUM INTO '{folder}/rooms.db'")
    assert (await lab.resumed(await lab.server("--data", folder), x)).state["moves"] == ["b2", "a1"]
