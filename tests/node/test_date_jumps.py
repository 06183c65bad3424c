"""The date of the store's machine is set 25 hours ahead, as when it has no clock battery and then finds the time."""

import subprocess

from tests.harness.peer import play
from tests.harness.processes import Redis, eventually, program


class Date:
    """For a process that is started with `env`. Its monotonic clock is left alone."""

    def __init__(self, lab):
        self._file = lab.place()
        self._file.write_text("+0")
        library = subprocess.check_output([program("faketime"), "-m", "now", "printenv", "LD_PRELOAD"], text=True)
        self.env = {
            # Redis's own allocator reads the clock as it starts, before libfaketime can. So libc's goes ahead of it.
            "LD_PRELOAD": f"{library.strip()} libc.so.6",
            "FAKETIME_TIMESTAMP_FILE": str(self._file),
            "FAKETIME_NO_CACHE": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        }

    def jump(self):
        (new := self._file.with_suffix(".new")).write_text("+25h")
        new.replace(self._file)


async def test_the_embedded_store_keeps_every_room_through_it_and_through_a_restart(lab):
    date = Date(lab)
    server = await lab.server(env=date.env)
    (x, o), away = await lab.pair(server), await lab.peer(server, "create")
    away.drop()
    await play(x, o, "b2")
    date.jump()
    await play(x, o, "a1")
    # The store looks at the date at each heartbeat, and service time moves only so far without one.
    now = (await o.ask("rename", name="Bob"))["now"]

    async def has_beaten():
        return (await o.ask("rename", name="Bob"))["now"] > now + 400

    await eventually(has_beaten)
    await server.stop()
    await server.start()
    assert (await lab.resumed(server, x)).state["moves"] == ["b2", "a1"]
    assert (await lab.resumed(server, away)).state["status"] == "waiting"


async def test_rooms_in_use_are_put_back_when_redis_expires_them_early(lab):
    date = Date(lab)
    redis = await lab.run(Redis(lab.place(), env=date.env))
    nodes = [await lab.server("--redis", redis.url) for _ in range(2)]
    (x, o), quiet = await lab.pair(*nodes), await lab.peer(nodes[0], "create", public=True)
    await play(x, o, "b2")
    date.jump()
    assert (await play(x, o, "a1"))["moves"] == ["b2", "a1"]
    await eventually(lambda: redis.record(quiet.room))
    assert [state["room"] for state in (await o.do("list_rooms"))["rooms"]] == [quiet.room]
