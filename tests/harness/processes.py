"""Real servers, real Redis and the real command, as child processes."""

import asyncio
import json
import os
import random
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import redis.asyncio

from tests.harness.forked import Fork

NOUGHTS = str(Path(sys.executable).with_name("noughts"))
ROOT = Path(__file__).parents[2]
PATIENCE = 30
_PORTS_GIVEN = set()


def program(*names):
    for name in names:
        if found := shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin"):
            return found
    raise RuntimeError(f"{names[0]} is missing. Get it with: sudo apt-get install {names[0]}")


def free_port():
    """Below the range of outgoing connections, so that the port is still free after a restart."""
    while True:
        if (port := random.SystemRandom().randrange(10_000, 32_000)) in _PORTS_GIVEN:
            continue
        _PORTS_GIVEN.add(port)
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        return port


def clean_env(**extra):
    left_out = ("NOUGHTS_", "PYTHONDONTWRITEBYTECODE")
    return {**{key: value for key, value in os.environ.items() if not key.startswith(left_out)}, **extra}


def heed_ctrl_c():
    """Runs in a child. A script's background job ignores SIGINT, and so would all that it starts."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


async def eventually(check, within=PATIENCE):
    """For a change that nothing announces: asks until `check` gives something true."""
    pause = 0.01
    async with asyncio.timeout(within):
        while True:
            found = check()
            if found := (await found if asyncio.iscoroutine(found) else found):
                return found
            await asyncio.sleep(pause := min(pause * 1.2, 0.1))


async def http(port, path, method="GET", headers=(), tls=(None, None)):
    """The status, the headers and the body. `tls` is a context and the name to expect."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port, ssl=tls[0], server_hostname=tls[1])
    lines = [f"{method} {path} HTTP/1.1", f"Host: 127.0.0.1:{port}", "Connection: close", *headers, "", ""]
    writer.write("\r\n".join(lines).encode())
    head, _, body = (await reader.read()).partition(b"\r\n\r\n")
    writer.close()
    status, *fields = head.decode().split("\r\n")
    return int(status.split()[1]), {k.lower(): v for k, v in (field.split(": ", 1) for field in fields)}, body


def samples(metrics):
    lines = metrics.decode().splitlines()
    return {line.rpartition(" ")[0]: float(line.rpartition(" ")[2]) for line in lines if line[0] != "#"}


async def node(*arguments, **environment):
    """What Node prints. It must succeed."""
    process = await asyncio.create_subprocess_exec(
        program("node"), *arguments, cwd=ROOT, env=os.environ | environment, stdout=asyncio.subprocess.PIPE
    )
    output = (await process.communicate())[0].decode()
    assert process.returncode == 0, output
    return output


class Daemon:
    """A process that is ready once its output holds some words."""

    def __init__(self, command, ready, output, env=None):
        self.command, self._ready, self._output, self._env = [*map(str, command)], ready, output, env or {}
        self.process = None

    @property
    def output(self):
        return self._output.read_text()

    async def start(self):
        self._output.touch()
        seen = self.output.count(self._ready)
        self.process = self._spawn(clean_env(**self._env))
        await eventually(lambda: self.output.count(self._ready) > seen or self.process.poll() is not None)
        assert self.process.poll() is None, self.output
        return self

    def _spawn(self, env):
        with self._output.open("a") as file:
            return subprocess.Popen(self.command, stdin=subprocess.DEVNULL, stdout=file, stderr=file, env=env, cwd=ROOT)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    async def stop(self, number=signal.SIGTERM, within=PATIENCE):
        self.process.send_signal(number)
        await eventually(lambda: self.process.poll() is not None, within)
        return self.process.poll()

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)


class Redis(Daemon):
    def __init__(self, folder, *options, env=None):
        folder.mkdir()
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        command = [program("redis-server"), "--bind", "127.0.0.1", "--port", self.port, "--dir", folder, "--save", ""]
        super().__init__(
            [*command, "--appendonly", "yes", "--appendfsync", "always", *options],
            "Ready to accept",
            folder / "log",
            env,
        )

    async def call(self, *command):
        async with redis.asyncio.from_url(self.url, socket_timeout=None) as client:
            return await client.execute_command(*command)

    async def remember(self):
        """Copies all that it holds to a second database."""
        copy = "for _, key in ipairs(redis.call('KEYS', '*')) do redis.call('COPY', key, key, 'DB', 1) end"
        await self.call("EVAL", f"redis.call('SELECT', 1) redis.call('FLUSHDB') redis.call('SELECT', 0) {copy}", 0)

    async def go_back(self):
        """As a restart from what it remembered would: the later writes are gone, and so is every connection."""
        async with redis.asyncio.from_url(self.url, socket_timeout=None) as client:
            await client.pipeline().swapdb(0, 1).client_kill_filter(_type="normal", skipme=True).execute()

    async def record(self, room):
        return await self.call("GET", f"noughts:room:{{{room}}}") or b""


class Server(Daemon):
    may_fail = False
    may_fork = False
    """Only pytest sets it, so that a benchmark times a real start."""

    def __init__(self, folder, *options, launcher=(NOUGHTS,), env=None):
        folder.mkdir()
        self.port, self.data = free_port(), folder / "data"
        self.address = f"127.0.0.1:{self.port}"
        self.site = f"http://{self.address}"
        store = () if {"--redis", "--data"} & set(options) else ("--data", self.data)
        command = [*launcher, "serve", "--port", self.port, *store, *options]
        super().__init__(command, "In a terminal", folder / "log", env)

    async def start(self):
        """Waits for the log too, which a thread writes."""
        before = len(self.logged("started")) if self.process else 0
        await super().start()
        if "--log-level" not in self.command:
            await eventually(lambda: len(self.logged("started")) > before)
        return self

    def _spawn(self, env):
        is_usual = self.may_fork and self.command[0] == NOUGHTS and not self._env
        return Fork(self.command, self._output, env) if is_usual else super()._spawn(env)

    def events(self):
        return [json.loads(line) for line in self.output.splitlines() if line.startswith("{") and line.endswith("}")]

    def logged(self, *names):
        return [event for event in self.events() if event["event"] in names]

    async def outages(self):
        """The cause of each, once all have ended. Each must have been logged once, and so must its end."""
        spells = ("store_down", "store_back")
        await eventually(lambda: [event["event"] for event in self.logged(*spells)][-1:] == ["store_back"])
        events = self.logged(*spells)
        assert tuple(event["event"] for event in events) == spells * (len(events) // 2), events
        return [event["cause"] for event in events[::2]]

    async def health(self):
        return (await http(self.port, "/healthz"))[0]

    async def until_health(self, status):
        async def check():
            return await self.health() == status

        await eventually(check)

    async def metrics(self):
        return samples((await http(self.port, "/metrics"))[2])

    async def until_metrics(self, **wanted):
        async def check():
            found = await self.metrics()
            return all(found[f"noughts_{name}"] == value for name, value in wanted.items())

        await eventually(check)


class Command:
    """The `noughts` command with pipes for its input and output."""

    def __init__(self, process):
        self.process, self.output, self._read_to = process, "", 0

    @classmethod
    async def start(cls, home, *args, executable=NOUGHTS, env=None):
        pipe = asyncio.subprocess.PIPE
        folders = {"HOME": str(home), "XDG_STATE_HOME": str(home / "state"), "XDG_DATA_HOME": str(home / "data")}
        env = clean_env(**folders, **env or {})
        options = {"stdin": pipe, "stdout": pipe, "stderr": pipe, "env": env, "cwd": home, "preexec_fn": heed_ctrl_c}
        return cls(await asyncio.create_subprocess_exec(executable, *map(str, args), **options))

    def type(self, *lines):
        self.process.stdin.write("".join(f"{line}\n" for line in lines).encode())

    async def expect(self, text):
        """Reads on to the next line that holds `text`, and gives the rest of that line."""
        async with asyncio.timeout(PATIENCE):
            while (at := self.output.find(text, self._read_to)) < 0:
                line = await self.process.stdout.readline()
                assert line, f"no {text!r} in:\n{self.output}{(await self.process.stderr.read()).decode()}"
                self.output += line.decode()
        self._read_to = at + len(text)
        return self.output[self._read_to :].partition("\n")[0]

    async def finish(self):
        """Ends the input, and gives the exit status."""
        self.process.stdin.close()
        async with asyncio.timeout(PATIENCE):
            output, errors = await self.process.communicate()
        self.output, self.errors = self.output + output.decode(), errors.decode()
        return self.process.returncode
