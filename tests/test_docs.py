"""Keeps the manual in step with the code."""

import json
import re
import subprocess

import noughts
import noughts_cli
from noughts.node.telemetry.metrics import Metrics
from noughts.protocol.errors import Code
from noughts.protocol.parsing import REQUESTS
from noughts.protocol.replies import Player, State
from noughts_cli import Client, Tournament
from tests.harness.processes import NOUGHTS, ROOT


def page(name):
    return (ROOT / "docs" / name).read_text()


def rows(text, heading):
    section = text.partition(f"# {heading}\n")[2].partition("\n#")[0]
    return dict(re.findall(r"^\| `(\w+)` \|([^|]*)", section, re.MULTILINE))


def test_the_protocol_page_has_every_request_field_and_error():
    text = page("protocol.md")
    documented = {kind: set(re.findall(r"`(\w+\??)`", fields)) for kind, fields in rows(text, "Requests").items()}
    assert documented == {
        kind: {name + "?" * (not field.is_required()) for name, field in model.model_fields.items()} - {"id?", "type?"}
        for kind, model in REQUESTS.items()
    }
    assert set(rows(text, "Errors")) == set(Code)
    assert [name for name in (*State.__struct_fields__, *Player.__struct_fields__) if f"`{name}`" not in text] == []


async def test_the_protocol_page_shows_a_real_state(lab, server):
    x, _ = await lab.pair(server)
    [shown] = re.findall(r"```json\n(.*?)```", page("protocol.md"), re.DOTALL)
    assert await x.do("move", cell="b2") == json.loads(shown) | {"room": x.room}


def test_the_python_page_has_the_example_and_the_whole_client():
    text = page("python.md")
    assert (ROOT / "examples/bot.py").read_text() in text
    names = [*dir(Client()), *dir(Tournament()), *noughts.__all__, *noughts_cli.__all__]
    assert [name for name in names if name[0] != "_" and not re.search(rf"[` ]{name}[`(]", text)] == []


async def test_the_settings_page_has_every_option_and_metric():
    text = page("settings.md")
    usage = subprocess.run([NOUGHTS, "serve", "--help"], capture_output=True, text=True, check=True).stdout
    assert set(re.findall(r"^\| `(--[\w-]+)`", text, re.MULTILINE)) == set(
        re.findall(r"^  (--[\w-]+)", usage, re.MULTILINE)
    )
    metrics = re.findall(r"# TYPE (noughts\w+)", Metrics().render().decode())
    assert set(re.findall(r"`(noughts_\w+)`", text)) == {name for name in metrics if not name.endswith("_created")}


def test_the_oldest_browsers_named_have_what_the_pages_use():
    first_in = {":has(": (105, 121, 15.4), "svh": (108, 101, 15.4), "cqi": (105, 110, 16), "inert": (102, 112, 15.5)}
    first_in |= {"color-mix(": (111, 113, 16.2), "light-dark(": (123, 120, 17.5), "subgrid": (117, 71, 16)}
    source = "".join(file.read_text() for kind in ("css", "js") for file in ROOT.glob(f"server/**/*.{kind}"))
    needed = map(max, *(versions for feature, versions in first_in.items() if feature in source))
    assert "Chrome {}, Firefox {} or Safari {},".format(*needed) in page("playing.md")


def test_every_link_between_pages_leads_somewhere():
    for file in [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\(([\w./-]+)#?([\w-]*)\)", file.read_text()):
            target = file.parent / path
            assert target.exists(), (file, path)
            assert not anchor or f"# {anchor.replace('-', ' ')}\n" in target.read_text().lower(), (file, anchor)


def test_no_pinned_version_names_a_host():
    assert all("://" not in (ROOT / name).read_text() for name in ("requirements.txt", "requirements-dev.txt"))
