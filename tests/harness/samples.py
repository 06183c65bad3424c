"""The samples of what each release stored, in `tests/formats`."""

import gzip
import json
import re
import sqlite3
import time
from contextlib import closing

from tests.harness.processes import ROOT

SAMPLES = ROOT / "tests/formats"


async def server_with(lab, store, dump, *options):
    """A server on the records of a SQLite dump, as if it had been made a moment ago."""
    with closing(sqlite3.connect(lab.folder / "rooms.db")) as db, db:
        db.executescript(dump.read_text())
        [(now, wall)] = db.execute("SELECT now, wall FROM service_time")
        age = time.time_ns() // 1_000_000 - wall
        db.create_function("postponed", 1, lambda data: _postponed(data, age))
        db.execute("UPDATE rooms SET expires_at = expires_at + ?, data = postponed(data)", [age])
        records = db.execute("SELECT code, stamp, data FROM rooms").fetchall()
    if store == "sqlite":
        return await lab.server("--data", lab.folder, *options)
    redis = await lab.redis()
    for code, stamp, data in records:
        await redis.call("SET", f"noughts:room:{{{code}}}", stamp.encode() + data, "EX", 600)
    await redis.call("HSET", "noughts:time", "now", now, "wall", wall)
    return await lab.server("--redis", redis.url, *options)


async def server_restored_from(lab, store, backup, *options):
    """A server on a backup, as if that had been taken a moment ago. A result's number is a date too, in µs."""
    lines = gzip.decompress(backup.read_bytes())
    age = time.time_ns() // 1_000_000 - json.loads(lines.splitlines()[0])["date"]
    lines = re.sub(rb'(?<="expires":)\d+|(?<="result:)\d{13}', lambda date: b"%d" % (int(date[0]) + age), lines)
    (file := lab.place()).write_bytes(gzip.compress(lines))
    where = ("--redis", (await lab.redis()).url) if store == "redis" else ("--data", lab.place())
    assert await (await lab.command("restore", file, *where)).finish() == 0
    return await lab.server(*where, *options)


def _postponed(record, ms):
    """Each entry of the site's lists holds the date on which it expires."""
    return re.sub(rb'(?<="until":)\d+', lambda date: b"%d" % (int(date[0]) + ms), record)
