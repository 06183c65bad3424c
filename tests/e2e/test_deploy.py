"""deploy/nginx.conf in the real nginx, and deploy/noughts.service under systemd's own checks."""

import re
import ssl
import subprocess

import pytest
import trustme
from playwright.async_api import expect

from tests.harness.browser import HOME_NETWORK, OUTAGE, button, guest, host, mark, status
from tests.harness.processes import NOUGHTS, ROOT, Daemon, free_port, http, program

DEBIAN_PARAMS = "proxy_set_header Host $host; proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;"
UPGRADE = "proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade;"


async def start_nginx(lab, sites):
    (folder := lab.place()).mkdir()
    scratch = "".join(f"{each}_temp_path {folder};" for each in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    top = f"daemon off; master_process off; pid {folder}/pid; error_log stderr notice; events {{}}"
    (folder / "conf").write_text(f"{top} http {{ access_log off; {scratch}\n{sites} }}")
    command = [program("nginx"), "-e", "stderr", "-c", folder / "conf"]
    await lab.run(Daemon(command, "getrlimit", folder / "log"))


@pytest.mark.parametrize("path", ["", "/~ann/t/noughts"])
async def test_the_shipped_file_serves_a_game_over_tls_at_the_root_or_under_a_path(lab, visit, path):
    port, plain_port, pem, authority = free_port(), free_port(), lab.folder / "site.pem", trustme.CA()
    authority.issue_cert(HOME_NETWORK).private_key_and_cert_chain_pem.write_to_path(pem)
    site = f"https://{HOME_NETWORK}:{port}{path}"
    node = await lab.server("--public-url", f"{site}/", "--trusted-proxy", "127.0.0.1")
    conf = re.sub(r"/etc/letsencrypt/\S+\.pem", str(pem), (ROOT / "deploy/nginx.conf").read_text())
    conf = re.sub(r" *listen \[::\].*\n", "", conf).replace("example.org", HOME_NETWORK)
    conf = conf.replace("listen 80", f"listen 127.0.0.1:{plain_port}").replace("listen 443", f"listen 127.0.0.1:{port}")
    conf = re.sub(r"location (/metrics|/ \{\n)", rf"location {path}\1", conf).replace("127.0.0.1:8765", node.address)
    await start_nginx(lab, conf)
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
    for name, heading in (("Solver", "X to move"), ("Practice", "Exercise 1"), ("Play", "Tap a cell")):
        await o.get_by_role("link", name=name, exact=True).click()
        await status(o, heading)
        assert o.url.startswith(f"{site}/")
    await expect(o.locator("#your-games a")).to_have_js_property("href", link)
    authority.configure_trust(context := ssl.create_default_context())
    hidden = [await http(port, f"{path}/{each}", tls=(context, HOME_NETWORK)) for each in ("metrics", "%6detrics")]
    assert [answer[0] for answer in hidden] == [404, 404]
    assert node.logged("public_url_missing") == []


@pytest.mark.parametrize(("settings", "cure"), [(DEBIAN_PARAMS, "Upgrade"), (DEBIAN_PARAMS + UPGRADE, "--public-url")])
async def test_behind_the_usual_settings_the_page_and_the_log_say_what_is_wrong(lab, visit, settings, cure):
    visit.expected = OUTAGE
    node, port = await lab.server(), free_port()
    await start_nginx(lab, f"server {{ listen 127.0.0.1:{port}; location / {{ {settings} proxy_pass {node.site}; }} }}")
    page = await visit(f"http://127.0.0.1:{port}/")
    await button(page, re.compile("^Play a friend")).click()
    await expect(page.locator("#problem")).to_contain_text("The server refused the connection")
    [refusal] = node.logged("handshake_refused")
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
    [warning] = node.logged("public_url_missing")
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


def test_systemd_accepts_the_unit_and_finds_it_hardened(tmp_path):
    unit = tmp_path / "noughts.service"
    unit.write_text((ROOT / "deploy/noughts.service").read_text().replace("/opt/noughts/bin/noughts", NOUGHTS))
    analyze = program("systemd-analyze")
    verified = subprocess.run([analyze, "verify", unit], capture_output=True, text=True, check=False)
    assert (verified.returncode, unit.name in verified.stderr) == (0, False), verified.stderr
    subprocess.run([analyze, "security", "--offline=true", "--threshold=20", unit], capture_output=True, check=True)
