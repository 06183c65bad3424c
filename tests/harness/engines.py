"""The system's Firefox and WebKit, which Playwright cannot drive, by the few WebDriver commands that a game needs."""

import asyncio
import json
import os
import re
import shutil
import signal
import socket
from contextlib import suppress
from http.client import HTTPConnection
from itertools import count

from tests.harness.processes import PATIENCE, Daemon, eventually, free_port

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
REDRAWN = {"no such element", "stale element reference"}


class Refused(Exception):
    """The arguments are WebDriver's name for the error, and its message."""


def installed(name, package):
    found = shutil.which(name)
    assert found, f"{name} is missing. Get it with: sudo apt-get install {package}"
    return found


class Family(Daemon):
    """A process with a home of its own and no desktop session, which ends together with its children."""

    def __init__(self, folder, command, ready="", **env):
        folder.mkdir(exist_ok=True)
        homes = ["HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"]
        buses = ["DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"]
        env |= dict.fromkeys(homes, str(folder)) | dict.fromkeys(buses, "disabled:") | {"NO_AT_BRIDGE": "1"}
        # The shell says that the group exists, for a program that prints nothing.
        script = ["setsid", "sh", "-c", 'echo Started; exec "$@"', "sh"]
        super().__init__([*script, *command], ready or "Started", folder / "log", env)

    def kill(self):
        if self.process:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
        super().kill()

    async def until_listening(self, port):
        def listening():
            assert self.process.poll() is None, self.output
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        await eventually(listening)


class Display(Daemon):
    def __init__(self, log):
        super().__init__([installed("Xvfb", "xvfb"), "-displayfd", 1, "-nolisten", "tcp"], "\n", log)

    async def name(self):
        return ":" + (await eventually(lambda: re.search(r"^\d+$", self.output, re.MULTILINE)))[0]

    def kill(self):
        """Gently, so that it removes its socket."""
        if self.process:
            self.process.terminate()
            self.process.wait()


class Engine:
    """One page. All but loopback is sent to a proxy that refuses: a port that is held, and never listened on."""

    def __init__(self, lab):
        self._lab, self._port, self._dead_end = lab, free_port(), socket.socket()
        self._dead_end.bind(("127.0.0.1", 0))
        self._proxy_port = self._dead_end.getsockname()[1]

    def kill(self):
        self._dead_end.close()

    async def visit(self, url):
        await self._command("Navigate", url=url)
        script = """window.errors = [];
            console.error = (error) => errors.push(String(error));
            for (const type of ["error", "unhandledrejection"])
                addEventListener(type, (event) => errors.push(String(event.message ?? event.reason)))"""
        await self._command("ExecuteScript", script=script, args=[])

    async def errors(self):
        """The page's exceptions and its scripts' console errors, since it was visited."""
        return await self._command("ExecuteScript", script="return window.errors", args=[])

    async def room(self):
        """Waits for a room's address, and gives its code."""

        async def find():
            return re.search(r"/r/(\w+)", await self._command("GetCurrentURL"))

        return (await eventually(find))[1]

    async def click(self, selector, text=""):
        await self._on(selector, text, "ElementClick")

    async def type(self, selector, text):
        await self._on(selector, "", "ElementSendKeys", text=text)

    async def shows(self, selector, text=""):
        """Waits for a visible element whose aria-label, or else whose text, starts so. Gives its id."""
        seen = []

        async def find():
            seen[:] = await self._visible(selector)
            return next((element[ELEMENT] for element, words in seen if words.startswith(text)), None)

        try:
            return await eventually(find)
        except TimeoutError:
            raise AssertionError(f"no {selector} with {text!r} among {[words for _, words in seen]}") from None

    async def hides(self, selector):
        async def gone():
            return not await self._visible(selector)

        await eventually(gone)

    async def _visible(self, selector):
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter((each) => each.getClientRects().length)
            .map((each) => [each, each.getAttribute("aria-label") ?? each.textContent.trim()])"""
        return await self._command("ExecuteScript", script=script, args=[selector])

    async def _on(self, selector, words, command, **fields):
        async def done():
            try:
                await self._command(command, id=await self.shows(selector, words), **fields)
            except Refused as refusal:
                if refusal.args[0] not in REDRAWN:
                    raise
                return False
            return True

        await eventually(done)


class Firefox(Engine):
    """By Marionette, which is built in, so that it needs no driver."""

    _writer = None

    async def start(self):
        prefs = {
            "marionette.port": self._port,
            "network.proxy.type": 1,
            **{f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")},
            **{f"network.proxy.{scheme}_port": self._proxy_port for scheme in ("http", "ssl")},
            "network.proxy.allow_bypass": False,
            "network.proxy.failover_direct": False,
            "network.dns.disabled": True,
            "network.trr.mode": 5,
            "network.captive-portal-service.enabled": False,
            "network.connectivity-service.enabled": False,
            "app.normandy.enabled": False,
            "app.shield.optoutstudies.enabled": False,
            "nimbus.rollouts.enabled": False,
            "app.update.disabledForTesting": True,
            "datareporting.healthreport.uploadEnabled": False,
            "datareporting.policy.dataSubmissionEnabled": False,
            "datareporting.usage.uploadEnabled": False,
            "dom.push.connection.enabled": False,
        }
        (profile := self._lab.place()).mkdir()
        (profile / "user.js").write_text("".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in prefs.items()))
        command = [installed("firefox-esr", "firefox-esr"), "--headless", "--marionette", "--no-remote"]
        family = Family(profile, [*command, "--profile", profile], MOZ_CRASHREPORTER_DISABLE="1")
        await self._lab.run(family)
        await family.until_listening(self._port)
        self._reader, self._writer = await asyncio.open_connection("127.0.0.1", self._port)
        self._ids = count()
        await self._read()  # The greeting.
        await self._command("NewSession")
        return self

    def kill(self):
        if self._writer:
            self._writer.close()
        super().kill()

    async def _read(self):
        async with asyncio.timeout(PATIENCE):
            length = await self._reader.readuntil(b":")
            return json.loads(await self._reader.readexactly(int(length[:-1])))

    async def _command(self, name, **fields):
        message = json.dumps([0, next(self._ids), f"WebDriver:{name}", fields]).encode()
        self._writer.write(b"%d:%s" % (len(message), message))
        _, _, error, result = await self._read()
        if error:
            raise Refused(error["error"], error["message"])
        return result.get("value")


ROUTES = {
    "Navigate": ("POST", "url"),
    "GetCurrentURL": ("GET", "url"),
    "ExecuteScript": ("POST", "execute/sync"),
    "ElementClick": ("POST", "element/{}/click"),
    "ElementSendKeys": ("POST", "element/{}/value"),
}


class WebKit(Engine):
    """WebKitGTK's MiniBrowser, by its own driver. It has no headless mode."""

    async def start(self):
        command = [installed("WebKitWebDriver", "webkit2gtk-driver"), "--host=127.0.0.1", f"--port={self._port}"]
        display = await self._lab.run(Display(self._lab.place()))
        env = {"DISPLAY": await display.name(), "GDK_BACKEND": "x11", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        family = await self._lab.run(Family(self._lab.place(), command, **env))
        await family.until_listening(self._port)
        address = f"127.0.0.1:{self._proxy_port}"
        proxy = {"proxyType": "manual", "httpProxy": address, "sslProxy": address, "noProxy": ["127.0.0.1"]}
        wanted = {"capabilities": {"alwaysMatch": {"proxy": proxy}}}
        self._session = (await asyncio.to_thread(self._request, "POST", "/session", wanted))["sessionId"]
        return self

    def _request(self, method, path, fields):
        connection = HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE)
        try:
            connection.request(method, path, json.dumps(fields) if method == "POST" else None)
            reply = connection.getresponse()
            value = json.load(reply)["value"]
        finally:
            connection.close()
        if reply.status != 200:
            raise Refused(value["error"], value["message"])
        return value

    async def _command(self, name, id=None, **fields):
        method, path = ROUTES[name]
        return await asyncio.to_thread(self._request, method, f"/session/{self._session}/{path.format(id)}", fields)
