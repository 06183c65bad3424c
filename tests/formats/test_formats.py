"""What each release stored must open whole. The samples beside this file are never edited."""

import json
import shutil
from datetime import UTC, datetime, timedelta

import msgspec
import pytest
from msgspec.inspect import DataclassType, Field, StructType, Type, type_info

from noughts.protocol.errors import Refused
from noughts.protocol.replies import State
from noughts.rooms import record as room_record
from noughts.rooms.room import Room
from noughts.tournaments import record as tournament_record
from tests.harness.admin import PUBLIC, Admin
from tests.harness.samples import SAMPLES, server_restored_from, server_with
from tests.harness.terminal import terminal
from tests.harness.tournaments import points, sit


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


async def test_a_sharp_room_opens_with_each_games_start_its_reaction_and_the_terms_on_offer(lab, store):
    server = await server_with(lab, store, SAMPLES / "3/store.sql")
    ann = await lab.peer(server, "resume", room="8X4Y6R", token="sample-token-of-the-host")
    bo = await lab.peer(server, "resume", room="8X4Y6R", token="sample-token-of-the-guest")
    state, terms = bo.state, {"clock": {"initial": 15, "increment": 1}}
    assert (state["sharp"], state["patient"], state["draws"], state["players"]["O"]["score"]) == (True, True, 1, 1)
    assert (state["rematch_offer"], state["rematch_terms"]) == (ann.mark, terms)
    assert state["reaction"] == {"seat": 1, "reaction": "good_game", "number": 1}
    assert [game["link"] for game in (await bo.do("list_games"))["games"]] == [
        "/review?moves=c3c2b1&x=Ann&o=Bo&given=3&end=resignation&winner=X",
        "/review?moves=b3&x=Bo+%E6%9D%8E&o=Ann&given=1&end=agreement",
    ]
    state = await bo.do("rematch", terms=terms)
    assert (state["game"], state["moves"], state["time_control"]) == (3, [], terms["clock"])


async def test_a_tournament_with_nicknames_and_no_clock_opens_with_its_rooms_and_plays_on(lab, store):
    server = await server_with(lab, store, SAMPLES / "3/store.sql")
    host = await lab.peer(server, "enter_tournament", tournament="MYKD57", token="sample-token-of-a-teacher")
    standing = host.tournament
    assert (standing["title"], standing["nicknames"], standing["untimed"]) == ("Year 6", True, True)
    assert points(standing) == {"Moon Lemur": 1.5, "Snow Jaguar": 0.5}

    report = await host.do("tournament_report")
    players = [(each["real_name"], each["moves"], each["accuracy"]) for each in report["players"]]
    assert (report["date"], players) == ("2027-01-01", [("Zoë", 7, 1), ("Cy", 7, pytest.approx(6 / 7))])
    games = ["a1a2b1b2c1", "b2a1c1a3a2c2b1b3c3"]
    assert ["".join(game["moves"]) for game in report["games"]] == games
    first_round = await lab.peer(server, "watch", room="82EXV4")
    assert ["".join(game["moves"]) for game in (await first_round.do("list_games"))["games"]] == games

    zoe = await lab.peer(server, "enter_tournament", tournament="MYKD57", token="sample-token-of-player-1")
    await sit(zoe, 2)
    state = await zoe.do("move", cell="c3")
    assert (state["moves"], state["given"], state["clock"]) == (["b2", "a1", "c3"], 1, None)
    assert (state["players"]["X"]["name"], state["match"]["round"]) == ("Moon Lemur", 2)


def hours_until(date):
    return round((datetime.fromisoformat(date) - datetime.now(UTC)) / timedelta(hours=1))


async def test_a_block_still_keeps_its_address_out_under_the_sites_key(lab, store):
    server = await server_with(lab, store, SAMPLES / "3/store.sql", *PUBLIC)
    [block] = (await (await Admin.on(lab, server)).do("blocks"))["blocks"]
    assert hours_until(block.pop("until")) == 30 * 24
    assert block == {"id": "7e4d1e96", "room": "3633PP", "seat": 0, "name": "Troll"}
    assert await (await lab.peer(server, address="10.0.0.3")).refusal("quick_match") == "blocked"


async def test_a_report_still_knows_whom_to_block(lab, store):
    server = await server_with(lab, store, SAMPLES / "3/store.sql", *PUBLIC)
    admin = await Admin.on(lab, server)
    [report] = (await admin.do("reports"))["reports"]
    assert hours_until(report.pop("at")) == 0
    assert report == {"id": "fa9540", "room": "259MM8", "seat": 0, "name": "Pest", "count": 1}
    await admin.do("close", code="259MM8")
    await admin.do("block", code="259MM8", report="fa9540")
    assert await (await lab.peer(server, address="10.0.0.1")).refusal("quick_match") == "blocked"


async def test_an_idler_is_still_kept_from_the_one_whom_they_kept_waiting(lab, store):
    server = await server_with(lab, store, SAMPLES / "3/store.sql", *PUBLIC)
    idler, eve, stranger = [await lab.peer(server, "quick_match", address=f"10.0.0.{last}") for last in (5, 4, 6)]
    # The idler's seek is the oldest, and yet it waits behind.
    assert idler.room != eve.room == stranger.room


async def test_a_backup_opens_with_its_arranged_match_its_result_and_its_links(lab, store):
    server = await server_restored_from(lab, store, SAMPLES / "4/backup.gz", *PUBLIC)
    admin = await Admin.on(lab, server)
    players = [{"id": "member-1", "name": "Ann"}, {"id": "member-2", "name": "Bo 李"}]
    match = await admin.do("arrange", players=players, reference="week 1")
    assert (match["room"], match["players"][0]["token"]) == ("V4EPY8", "QeR0FOEukdC8K_JOvTcIFaiq")
    ann = await lab.peer(server, "resume", room="V4EPY8", token="QeR0FOEukdC8K_JOvTcIFaiq")
    await ann.do("resign")
    results = (await admin.do("results"))["results"]
    assert [(it["reference"], it["players"]["X"], it["link"].partition("&x=")[0]) for it in results] == [
        ("week 1", players[0], "/review?moves=a1a2b1b2c1"),
        ("week 1", players[1], "/review?moves=b2"),
    ]

    used, unused = "once-wpp7lt3jahplhzyjqms7o445", "once-d7km6tggo7by4ghjmqncxpsw"
    assert await (await lab.peer(server)).refusal("resume", room="8X4Y6R", token=used) == "bad_token"
    for link in ({"token": used, "nonce": "sample-nonce-of-a-device"}, {"token": unused}):
        assert (await lab.peer(server, "resume", room="8X4Y6R", **link)).token == "sample-token-of-the-host"
    host = await lab.peer(server, "enter_tournament", tournament="6HQD8Q", token="once-sc7cwun44z5qejyrmoriaqs6")
    assert host.entry_token == "sample-token-of-a-teacher"


async def test_both_saved_seats_of_one_device_open_and_play_on(lab):
    server = await server_with(lab, "sqlite", SAMPLES / "3/store.sql")
    (seats := lab.folder / "state/noughts/seats").mkdir(parents=True)
    shutil.copy(SAMPLES / "3/seat-one-device.json", seats / "3VF5Y9-0.json")
    command = await lab.command("resume", "--server", server.address)
    command.type("b2", "c1")
    await command.expect("Ann 李 (X) wins on a1-b1-c1")


async def test_a_saved_name_is_played_under(lab, server):
    (home := lab.folder / "noughts").mkdir()
    shutil.copy(SAMPLES / "3/name.json", home)
    host = await lab.peer(server, "create")
    async with terminal(lab.folder, "join", host.room, "--plain", "--server", server.address):
        assert (await host.until(lambda state: state["turn"]))["players"]["O"]["name"] == "Zoë 李"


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
    for words in ("could O complete", "The eight lines: 8 of 9", "to redo: 2", "From your game", "3  O . X"):
        await command.expect(words)
    # The task in hand had had its first answer.
    assert "The forced block: " not in command.output


@pytest.mark.parametrize(("record", "code"), [(room_record, "WX92VX"), (tournament_record, "HT4E92")])
def test_an_earlier_format_is_written_back_as_the_current_one_and_a_later_one_is_refused(record, code):
    sample = json.loads((SAMPLES / "1/tournament.json").read_text())["records"][code]
    value = record.decode(json.dumps(sample).encode())
    written = record.encode(value)
    assert (json.loads(written)["format"], record.decode(written)) == (record.FORMAT, value)
    with pytest.raises(Refused, match="A newer noughts stored this"):
        record.decode(json.dumps(sample | {"format": record.FORMAT + 1}).encode())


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
