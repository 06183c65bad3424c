"""What each release stored must open whole. The samples beside this file are never edited."""

import json
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
from msgspec.inspect import DataclassType, Field, StructType, Type, type_info

from noughts.protocol.replies import State
from noughts.rooms.room import Room

SAMPLES = Path(__file__).parent


async def server_with(lab, store, dump):
    """A server on the records of a SQLite dump, as if it had been made a moment ago."""
    with closing(sqlite3.connect(lab.folder / "rooms.db")) as db, db:
        db.executescript(dump.read_text())
        [(now, wall)] = db.execute("SELECT now, wall FROM service_time")
        db.execute("UPDATE rooms SET expires_at = expires_at + ?", [time.time_ns() // 1_000_000 - wall])
        records = db.execute("SELECT code, stamp, data FROM rooms").fetchall()
    if store == "sqlite":
        return await lab.server("--data", lab.folder)
    redis = await lab.redis()
    for code, stamp, data in records:
        await redis.call("SET", f"noughts:room:{{{code}}}", stamp.encode() + data, "EX", 600)
    await redis.call("HSET", "noughts:time", "now", now, "wall", wall)
    return await lab.server("--redis", redis.url)


async def test_a_stored_room_and_a_saved_seat_open_and_play_on(lab, store):
    sample = SAMPLES / "1"
    server, seat = await server_with(lab, store, sample / "rooms.sql"), json.loads((sample / "seat.json").read_text())

    state = (await lab.peer(server, "watch", room=seat["room"])).state
    x, o = state["players"].values()
    assert (state["game"], state["moves"], state["draw_offer"], state["public"]) == (2, ["b2", "a1"], "O", True)
    assert (x["name"], x["seat"], x["can_offer_draw"], o["name"], o["score"]) == ("Bo 李", 1, False, "Ann", 1)
    assert (state["clock"]["running"], state["clock"]["O"], state["clock"]["X"] > 3_400_000) == ("X", 3_600_000, True)

    (seats := lab.folder / "state/noughts/seats").mkdir(parents=True)
    shutil.copy(sample / "seat.json", seats / f"{seat['room']}-1.json")
    command = await lab.command("resume", "--server", server.address)
    command.type("accept")
    assert (await command.finish(), "Draw by agreement" in command.output) == (0, True)


async def test_a_room_with_a_start_opens_with_its_earlier_game_and_plays_on(lab, store):
    server = await server_with(lab, store, SAMPLES / "2/store.sql")
    bo = await lab.peer(server, "resume", room="M2DFKT", token="sample-token-of-the-guest")
    assert (bo.mark, bo.state["game"], bo.state["given"], bo.state["players"]["O"]["score"]) == ("X", 2, 2, 1)
    assert (await bo.do("move", cell="b2"))["moves"] == ["a3", "c1", "a1", "a2", "b2"]
    [earlier] = (await bo.do("list_games"))["games"]
    assert earlier["link"] == "/review?moves=a3c1c3b3a1a2b2&x=Ann&o=Bo+%E6%9D%8E&given=2"


async def test_a_claim_leads_its_token_back_to_its_seek(lab, store):
    server = await server_with(lab, store, SAMPLES / "2/store.sql")
    cy = await lab.peer(server, "quick_match", token="sample-token-of-a-claim-1")
    assert (cy.room, cy.state["players"]["X"]["name"]) == ("KMJ4YV", "Cy")


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*/request-*.json")), ids=lambda path: path.stem)
async def test_a_saved_request_gets_the_seat_that_it_was_given(lab, sample):
    server, saved = await lab.server(), json.loads(sample.read_text())
    # Only this server's address and this room's code are not the sample's own.
    saved["server"] = server.address
    if saved["entry"]["type"] == "join":
        saved["entry"]["room"] = (await lab.peer(server, "create")).room
    first = await lab.peer(server, saved["entry"]["type"], room=saved["entry"].get("room"), token=saved["token"])
    (requests := lab.folder / "state/noughts/requests").mkdir(parents=True)
    (requests / "sample.json").write_text(json.dumps(saved))
    command = await lab.command("resume")
    await command.expect(f"Room {first.room}. You are {first.mark}.")


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*/progress.json")), ids=lambda it: it.parent.name)
async def test_saved_progress_opens_where_it_was_left(lab, sample):
    (home := lab.folder / "state/noughts").mkdir(parents=True)
    shutil.copy(sample, home)
    command = await lab.command("practice")
    command.type("c2", "progress", "mistakes")
    for words in ("could O complete", "The eight lines: 8 of 9", "to put right: 2", "From your game", "3  O . X"):
        await command.expect(words)
    # The task in hand had had its first answer.
    assert "The forced block: " not in command.output


def structs_in(kind):
    if isinstance(kind, StructType | DataclassType):
        yield kind.cls
    for part in msgspec.structs.astuple(kind):
        for each in part if isinstance(part, tuple) else [part]:
            if isinstance(each, Type | Field):
                yield from structs_in(each)


def test_no_stored_struct_is_also_a_reply():
    stored, sent = (set(structs_in(type_info(each))) for each in (Room, State))
    assert (len(stored) > 3, stored & sent) == (True, set())
