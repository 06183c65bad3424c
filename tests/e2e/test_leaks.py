"""Follows all that a person types or holds to every frame, page, file, log and browser store that it reaches."""

import gzip
import json
import re

from tests.harness.admin import PUBLIC, TOKEN, Admin
from tests.harness.browser import PHONE, button, status
from tests.harness.processes import Redis, http
from tests.harness.tournaments import sit


def files_in(folder):
    return b"".join(each.read_bytes() for each in folder.rglob("*") if each.is_file())


async def test_each_marked_value_is_where_it_belongs_and_nowhere_else(lab, store, visit):
    folder = lab.place()
    where = ("--redis", (await lab.run(Redis(folder))).url) if store == "redis" else ("--data", folder)
    server = await lab.server(*PUBLIC, "--log-level", "debug", *where)
    admin = await Admin.on(lab, server)

    # A pupil in a browser and one in a terminal type their real names, and the first goes on to meet a stranger.
    host = await lab.peer(server, "create_tournament", title="Marked title", nicknames=True)
    code = host.tournament["code"]
    tablet = await visit(f"{server.site}/t/{code}", **PHONE)
    await tablet.get_by_label("Your name").fill("Marked pupil")
    await button(tablet, "Join").click()
    await tablet.locator("#own-standing bdi").wait_for()
    rival = await lab.peer(server, "enter_tournament", tournament=code, name="Rival")
    watcher = await lab.peer(server, "watch_tournament", tournament=code)
    await host.do("start_round", round=1)
    await sit(rival, 1)
    await watcher.do("watch", room=rival.room)
    terminal = await lab.command("join", f"{server.site}/t/{code}", "--name", "Marked typist")
    await terminal.expect("Marked title")
    await host.do("end_round", round=1)
    await host.do("tournament_report")
    link = (await host.do("create_link", code=code, token=host.entry_token))["key"]

    stranger = await lab.peer(server, "quick_match", name="Marked seeker", address="10.66.66.66")
    await tablet.goto(server.site)
    await button(tablet, re.compile("^Quick match")).click()
    await status(tablet, "turn")
    await watcher.do("leave")
    await watcher.do("watch", room=stranger.room)
    await watcher.do("report_player", room=stranger.room, seat=0)
    await watcher.do("list_rooms")

    friend, guest = await lab.pair(server)
    await friend.do("rename", name="Marked friend")
    await guest.until(lambda state: state["players"]["X"]["name"] != "Ann")
    await watcher.do("list_rooms")

    players = [{"name": "Cy", "id": "Marked id"}, {"name": "Di"}]
    match = await admin.do("arrange", players=players, reference="Marked reference")
    member = await lab.peer(server, "resume", room=match["room"], token=match["players"][0]["token"])
    await member.do("resign")
    await watcher.do("leave")
    await watcher.do("watch", room=match["room"])
    for query in ("status", "reports", "blocks", "results"):
        await admin.do(query)

    peers = {"host": host, "rival": rival, "watcher": watcher, "stranger": stranger, "member": member}
    peers |= {"friend": friend, "guest": guest, "admin": admin.peer}
    places = {name: json.dumps(peer.frames).encode() for name, peer in peers.items()}
    paths = ["/", "/privacy", "/healthz", "/metrics", f"/t/{code}", f"/r/{rival.room}", f"/r/{match['room']}"]
    places["pages"] = b"".join([(await http(server.port, path))[2] for path in paths])
    places["tablet"] = (await tablet.content()).encode()
    places["tablet's store"] = json.dumps(await tablet.context.storage_state()).encode()
    places["terminal's files"] = files_in(lab.folder / "state")
    backup = lab.place()
    assert await (await lab.command("backup", backup, *where)).finish() == 0
    places["backup"] = gzip.decompress(backup.read_bytes())
    places["store"] = files_in(folder)
    await tablet.close()
    await server.stop()
    places["log"] = server.output.encode()

    stored = {"store", "backup"}
    belongs = {
        "Marked title": {"host", "rival", "watcher", "pages", "tablet's store", *stored},
        "Marked pupil": {"host", *stored},
        # People who share a computer find their places in a tournament by name.
        "Marked typist": {"host", "terminal's files", *stored},
        "Marked seeker": {"stranger", "tablet", "watcher", "admin", *stored},
        "Marked friend": {"friend", "guest", *stored},
        "Marked id": {"admin", *stored},
        "Marked reference": {"admin", *stored},
        "10.66.66.66": set(),
        TOKEN: set(),
        host.entry_token: {"host"},
        link: {"host"},
        rival.entry_token: {"rival"},
        stranger.token: {"stranger"},
        friend.token: {"friend"},
        member.token: {"member", "admin"},
    }
    assert {value: {name for name, data in places.items() if value.encode() in data} for value in belongs} == belongs
