import asyncio
import subprocess
import sys

from noughts.node.languages import offered
from tests.harness.processes import ROOT, Server, clean_env, http


async def test_the_wheel_installs_plays_and_serves_from_outside_the_checkout(lab):
    def run(*command):
        subprocess.run([sys.executable, "-m", *map(str, command)], check=True, cwd=lab.folder)

    def install():
        run("build", "--no-isolation", "--outdir", lab.folder, ROOT)
        run("uv", "venv", "--python", sys.executable, "env")
        run("uv", "pip", "install", "-p", "env", "-c", ROOT / "requirements.txt", *lab.folder.glob("*.whl"))
        # The first import compiles every library, which on a busy machine takes longer than a start is given.
        first_import = [lab.folder / "env/bin/python", "-c", "import noughts.node.process, noughts_cli.main"]
        subprocess.run(first_import, check=True, cwd=lab.folder, env=clean_env())

    await asyncio.to_thread(install)
    noughts = str(lab.folder / "env/bin/noughts")
    server = await lab.run(Server(lab.place(), "--redis", (await lab.redis()).url, launcher=[noughts]))
    game = await lab.command("play", "--bot", "easy", "--server", server.address, executable=noughts)
    game.type("b2", "resign")
    assert (await game.finish(), "you resigned" in game.output) == (0, True)
    web = ROOT / "server/noughts/web"
    for name in ("icon.svg", "icon-192.png", "icon-512.png"):
        assert (await http(server.port, f"/static/{name}"))[::2] == (200, (web / name).read_bytes())
    for tag in offered():
        assert f'<html lang="{tag}"'.encode() in (await http(server.port, f"/?lang={tag}"))[2]
    shipped = {path.name for path in lab.folder.glob("env/lib/*/site-packages/noughts*/**/*")}
    assert {"style.tcss", "py.typed", *(path.name for path in web.rglob("*") if path.name != "wire.d.ts")} <= shipped
