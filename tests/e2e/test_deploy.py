"""The files in deploy/ that put a site on a server, in the real nginx and under systemd's own checks."""

import re
import shutil
import ssl
import subprocess
from pathlib import Path

import pytest
import trustme
from playwright.async_api import expect

from tests.harness.browser import HOME_NETWORK, OUTAGE, button, guest, host, mark, status
from tests.harness.processes import NOUGHTS, ROOT, Daemon, eventually, free_port, http, program

DEBIAN_PARAMS = "proxy_set_header Host $host; proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;"
CHALLENGES = "/.well-known/acme-challenge"
UPGRADE = "proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade;"


def scratch(folder):
    return "".join(f"{each}_temp_path {folder};" for each in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))


def shipped_site(plain_port, port, pem):
    conf = re.sub(r"/etc/letsencrypt/\S+\.pem", str(pem), (ROOT / "deploy/nginx.conf").read_text())
    conf = re.sub(r" *listen \[::\].*\n", "", conf)
    return conf.replace("listen 80", f"listen 127.0.0.1:{plain_port}").replace("listen 443", f"listen 127.0.0.1:{port}")


async def start_nginx(lab, sites):
    (folder := lab.place()).mkdir()
    top = f"daemon off; master_process off; pid {folder}/pid; error_log stderr notice; events {{}}"
    (folder / "conf").write_text(f"{top} http {{ access_log off; {scratch(folder)}\n{sites} }}")
    command = [program("nginx"), "-e", "stderr", "-c", folder / "conf"]
    return await lab.run(Daemon(command, "getrlimit", folder / "log"))


@pytest.mark.parametrize("path", ["", "/~ann/t/noughts"])
async def test_the_shipped_file_serves_a_game_over_tls_at_the_root_or_under_a_path(lab, visit, path):
    port, plain_port, pem, authority = free_port(), free_port(), lab.folder / "site.pem", trustme.CA()
    authority.issue_cert(HOME_NETWORK).private_key_and_cert_chain_pem.write_to_path(pem)
    site = f"https://{HOME_NETWORK}:{port}{path}"
    node = await lab.server("--public-url", f"{site}/", "--trusted-proxy", "127.0.0.1")
    conf = shipped_site(plain_port, port, pem).replace("example.org", HOME_NETWORK)
    conf = re.sub(r"location (/metrics|/ \{\n)", rf"location {path}\1", conf).replace("127.0.0.1:8765", node.address)
    nginx = await start_nginx(lab, conf)
    assert f"In a browser:   {site}\n" in node.output
    assert (await http(plain_port, "/solve"))[0] == 301

    x = await host(visit, site, ignore_https_errors=True)
    link = await x.get_by_label("Send this link").input_value()
    assert (link, x.url) == (f"{site}/r/{link[-6:]}", link)
    await expect(x.get_by_alt_text("QR code")).not_to_have_js_property("naturalWidth", 0)
    o = await guest(visit, f"{link}).", ignore_https_errors=True)
    assert await o.locator("[property='og:image']").get_attribute("content") == f"{site}/static/icon-512.png"
    for page, name in zip([x, o, x, o, x], ["a1", "a2", "b1", "b2", "c1"], strict=True):
        await mark(page, name)
    await o.reload()
    await button(o, "Review").click()
    await o.goto(await o.get_by_label("This game's link").input_value())
    await status(o, "Ann (X) wins")
    for name, heading in (("Solver", "X to move"), ("Practice", "Exercise 1"), ("Play", "Tap a square")):
        await o.get_by_role("link", name=name, exact=True).click()
        await status(o, heading)
        assert o.url.startswith(f"{site}/")
    await expect(o.locator("#your-games a")).to_have_js_property("href", link)
    authority.configure_trust(context := ssl.create_default_context())
    hidden = [await http(port, f"{path}/{each}", tls=(context, HOME_NETWORK)) for each in ("metrics", "%6detrics")]
    assert [answer[0] for answer in hidden] == [404, 404]
    assert node.logged("public_url_missing") == []

    for page in (x, o):
        await page.close()
    node.kill()
    asked = f"{path}/r/{link[-6:]}?x=Zaphod"
    down = [await http(port, asked, tls=(context, HOME_NETWORK)), await http(plain_port, f"{CHALLENGES}{asked}")]
    assert [answer[0] for answer in down] == [502, 404]
    assert [each for each in ("127.0.0.1", link[-6:], "Zaphod") if each in nginx.output] == []


@pytest.mark.parametrize(("settings", "cure"), [(DEBIAN_PARAMS, "Upgrade"), (DEBIAN_PARAMS + UPGRADE, "--public-url")])
async def test_behind_the_usual_settings_the_page_and_the_log_say_what_is_wrong(lab, visit, settings, cure):
    visit.expected = OUTAGE
    node, port = await lab.server(), free_port()
    await start_nginx(lab, f"server {{ listen 127.0.0.1:{port}; location / {{ {settings} proxy_pass {node.site}; }} }}")
    page = await visit(f"http://127.0.0.1:{port}/")
    await button(page, re.compile("^Play a friend")).click()
    await expect(page.locator("#problem")).to_contain_text("The server would not let you in")
    [refusal] = await eventually(lambda: node.logged("handshake_refused"))
    assert cure in refusal["cure"]


async def test_a_sub_path_with_no_public_url_is_logged_once_with_the_cure(lab, visit):
    node, port = await lab.server(), free_port()
    location = f"location /games/ {{ {UPGRADE} proxy_set_header Host $http_host; proxy_pass {node.site}/; }}"
    await start_nginx(lab, f"server {{ listen 127.0.0.1:{port}; {location} }}")
    await status(page := await visit(f"{node.site}/solve"), "X to move")
    assert node.logged("public_url_missing") == []
    for name in ("solve", "practice"):
        async with page.expect_response(re.compile("sub-path")):
            await page.goto(f"http://127.0.0.1:{port}/games/{name}")
    [warning] = await eventually(lambda: node.logged("public_url_missing"))
    assert "--public-url" in warning["cure"]


async def test_only_a_site_that_is_named_as_an_origin_can_frame_a_room(lab, visit):
    visit.expected, port = "frame-ancestors", free_port()
    node = await lab.server("--origin", f"http://[::1]:9, http://{HOME_NETWORK}:{port}/")
    x = await lab.peer(node, "create")
    html = f"<link rel=icon href=data:,><iframe src={node.site}/r/{x.room} width=400 height=700></iframe>"
    await start_nginx(lab, f'server {{ listen 127.0.0.1:{port}; default_type text/html; return 200 "{html}"; }}')
    page = await visit(f"http://{HOME_NETWORK}:{port}/")
    await button(frame := page.frame_locator("iframe"), "Join").click()
    await x.until(lambda state: state["status"] == "playing")
    await x.do("move", cell="b2")
    await mark(frame, "a1")
    async with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
        await page.goto(f"http://127.0.0.1:{port}/")


@pytest.fixture
def debian(tmp_path):
    """Runs deploy/debian.sh with this folder for its root. Only nginx is real, on a copy of this machine's file."""

    def rooted(text):
        return re.sub(r"/(etc|opt|run|var)/", rf"{tmp_path}/\1/", text)

    certificate = trustme.CA().issue_cert("games.test").private_key_and_cert_chain_pem.bytes().decode()
    files = {
        "deploy/debian.sh": rooted((ROOT / "deploy/debian.sh").read_text()),
        "deploy/nginx.conf": shipped_site(free_port(), free_port(), tmp_path / "site.pem"),
        "etc/nginx/nginx.conf": rooted(Path("/etc/nginx/nginx.conf").read_text()),
        "etc/nginx/mime.types": "",
        "etc/nginx/conf.d/scratch.conf": scratch(tmp_path / "scratch"),
        "bin/nginx": f'exec {program("nginx")} -e stderr -c {tmp_path}/etc/nginx/nginx.conf "$@"',
        "bin/certbot": f'case "$*" in *typo*) exit 1; esac; echo "{certificate}" > {tmp_path}/site.pem',
        **dict.fromkeys(["bin/apt-get", "bin/python3", "bin/systemctl", "opt/noughts/bin/pip"], ""),
    }
    for name, text in files.items():
        (file := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"#!/bin/sh\n{text}" if file.parent.name == "bin" else text)
        file.chmod(0o755)
    for name in ("etc/nginx/sites-enabled", "etc/systemd/system", "var/log/nginx", "run"):
        (tmp_path / name).mkdir(parents=True)
    shutil.copy(ROOT / "deploy/noughts.service", tmp_path / "deploy")
    env = {"PATH": f"{tmp_path}/bin:/usr/bin:/bin"}
    return lambda site: subprocess.run([tmp_path / "deploy/debian.sh", site], env=env, check=False).returncode


def test_the_debian_recipe_can_be_repeated_and_keeps_what_it_finds(debian, tmp_path, capfd):
    files = [tmp_path / "etc" / name for name in ("noughts.env", "nginx/nginx.conf", "nginx/sites-enabled/noughts")]
    settings, main, site = files
    assert [debian("https://games.test/"), debian("typo.test")] == [2, 1]
    assert [settings.exists(), site.exists()] == [False, False]
    assert debian("Games.test") == 0
    url, token = settings.read_text().splitlines()
    assert (url, settings.stat().st_mode & 0o777) == ("NOUGHTS_PUBLIC_URL=https://games.test", 0o600)
    assert re.fullmatch(r"NOUGHTS_ADMIN_TOKEN=\w{32}", token)
    assert re.findall(r"worker_\w+ (\d{3,})", main.read_text()) == ["20000", "16384"]

    settings.write_text(f"{url}/noughts\n{token}\nNOUGHTS_CONTACT=Ann\n")
    site.write_text(
        site.read_text().replace("/metrics", "/noughts/metrics").replace("games.test;", "games.test www.games.test;")
    )
    before = [file.read_text() for file in files]
    assert [debian("games.test"), debian("typo.test")] == [0, 1]
    assert [file.read_text() for file in files] == before
    output = "".join(capfd.readouterr())
    assert (output.count("test is successful"), token[-32:] in output) == (2, False)

    site.write_text(before[2].replace("games.test", "games-test"))
    assert (debian("games.test"), "server_name games.test;" in site.read_text()) == (0, True)

    main.write_text(f"worker_rlimit_nofile 20000;\n{before[1]}")
    settings.write_text(f"{url}\nNOUGHTS_ADMIN_TOKEN=")
    settings.chmod(0o644)
    assert debian("games.te") == 0
    assert settings.read_text() == "NOUGHTS_ADMIN_TOKEN=\nNOUGHTS_PUBLIC_URL=https://games.te\n"
    assert (settings.stat().st_mode & 0o777, "server_name games.te;" in site.read_text()) == (0o600, True)


def test_the_compose_file_passes_the_admin_token_on_and_has_none_of_its_own():
    text = (ROOT / "docker-compose.yml").read_text()
    assert re.findall(r"^ +NOUGHTS_(ADMIN_TOKEN|CONTACT)(.*)", text, re.MULTILINE) == [
        ("ADMIN_TOKEN", ":"),
        ("CONTACT", ":"),
    ]


def test_systemd_accepts_the_unit_finds_it_hardened_and_never_gives_it_up(tmp_path):
    unit = tmp_path / "noughts.service"
    unit.write_text((ROOT / "deploy/noughts.service").read_text().replace("/opt/noughts/bin/noughts", NOUGHTS))
    assert {"Restart=always", "StartLimitIntervalSec=0"} <= set(unit.read_text().splitlines())
    analyze = program("systemd-analyze")
    verified = subprocess.run([analyze, "verify", unit], capture_output=True, text=True, check=False)
    assert (verified.returncode, unit.name in verified.stderr) == (0, False), verified.stderr
    subprocess.run([analyze, "security", "--offline=true", "--threshold=20", unit], capture_output=True, check=True)
