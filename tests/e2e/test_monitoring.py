"""deploy/alerts.yml in the real promtool, and deploy/dashboard.json's queries in a Prometheus that scrapes a node."""

import asyncio
import json
import math
import re
import shutil
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from importlib.metadata import version
from urllib.parse import urlencode

import pytest
from websockets.exceptions import InvalidStatus

from tests.harness.peer import Peer, play
from tests.harness.processes import ROOT, Daemon, eventually, free_port, program

ALERTS = ROOT / "deploy/alerts.yml"
UNAVAILABLE = "noughts_refusals_total code=unavailable"


def histogram(name, slow, fast="0+1000x70"):
    """`slow` counts all that took up to a second, of which `fast` took up to 10 ms."""
    return {f"{name}_bucket le=0.01": fast, f"{name}_bucket le=1": slow, f"{name}_bucket le=+Inf": slow}


# For each alert: a minute, the series that have it firing then, and near misses that do not. A value is one minute's.
CASES = {
    "NoughtsNodeDown": (5, {"up": "1 1 1 0 0 0"}, {"up": "1 0 1 1 1 0"}),
    "NoughtsStoreDown": (3, {"noughts_store_up": "1 1 0 0"}, {"noughts_store_up": "1 0 1 0"}),
    "NoughtsNodeRestarting": (
        5,
        {"process_start_time_seconds": "1 1 2 3 4 4"},
        {"process_start_time_seconds": "1 1 2 2 3 3"},
    ),
    "NoughtsNodeFull": (
        8,
        {"noughts_dropped_total reason=max_sockets": "0+5x8"},
        {"noughts_dropped_total reason=max_sockets": "0 0 0 0 0 0 0 90 90"},
        {"noughts_dropped_total reason=silent": "0+5x8"},
    ),
    "NoughtsNodeOverloaded": (
        15,
        histogram("noughts_loop_lag_seconds", "0+1100x70"),
        histogram("noughts_loop_lag_seconds", "0+1005x70"),
    ),
    "NoughtsRequestsFailing": (
        8,
        {UNAVAILABLE: "0+60x8", "noughts_store_up": "1x8"},
        {UNAVAILABLE: "0+60x8", "noughts_store_up": "0x8"},
        {UNAVAILABLE: "0+1x8", "noughts_refusals_total code=cell_taken": "0+60x8", "noughts_store_up": "1x8"},
    ),
    "NoughtsStoreSlow": (
        15,
        histogram("noughts_commit_seconds", "0+1100x70"),
        histogram("noughts_commit_seconds", "0+1005x70"),
        histogram("noughts_commit_seconds", "7x70", fast="0x70"),
    ),
    "NoughtsBug": (20, {"noughts_bugs_total place=room": "0x18 1 1"}, {"noughts_bugs_total place=room": "0 1x19"}),
    "NoughtsVersionsMixed": (
        65,
        {"noughts_build_info version=1": "1x65", "noughts_build_info version=2 instance=b": "1x65"},
        {"noughts_build_info version=1": "1x65", "noughts_build_info version=2 instance=b": "_x50 1x15"},
        {"noughts_build_info version=2": "1x65", "noughts_build_info version=2 instance=b": "1x65"},
    ),
}


def promtool_case(alert, minute, series, fires):
    inputs = []
    for each, values in series.items():
        name, *pairs = each.split()
        labels = {"job": "noughts", "instance": "a", **dict(pair.split("=") for pair in pairs)}
        selector = ",".join(f'{label}="{value}"' for label, value in labels.items())
        inputs.append({"series": f"{name}{{{selector}}}", "values": values})
    firing = f'count(ALERTS{{alertname="{alert}", alertstate="firing"}}) or vector(0)'
    check = {"expr": firing, "eval_time": f"{minute}m", "exp_samples": [{"labels": "{}", "value": int(fires)}]}
    return {"name": f"{alert} {series}", "interval": "1m", "input_series": inputs, "promql_expr_test": [check]}


def test_each_alert_fires_on_its_trouble_and_not_on_a_near_miss(tmp_path):
    assert re.findall(r"alert: (\w+)", ALERTS.read_text()) == list(CASES)
    tests = [promtool_case("NoughtsNodeDown", 5, {"up job=misnamed": "1x5"}, fires=True)]
    for alert, (minute, trouble, *misses) in CASES.items():
        tests += [promtool_case(alert, minute, each, fires=each is trouble) for each in (trouble, *misses)]
    (file := tmp_path / "tests.json").write_text(json.dumps({"rule_files": [str(ALERTS)], "tests": tests}))
    for command in (["check", "rules", "--lint-fatal", ALERTS], ["test", "rules", file]):
        subprocess.run([program("promtool"), *command], check=True)


async def start_prometheus(lab, node):
    """Set up as the manual says. Gives a function that calls its API."""
    (folder := lab.place()).mkdir()
    [config] = re.findall(r"```yaml\n(rule_files.*?)```", (ROOT / "docs/settings.md").read_text(), re.DOTALL)
    (folder / "config").write_text(config.replace("127.0.0.1:8765", node.address).replace("15s", "1s"))
    shutil.copy(ALERTS, folder)
    port = free_port()
    options = [
        f"--config.file={folder}/config",
        f"--storage.tsdb.path={folder}",
        f"--web.listen-address=127.0.0.1:{port}",
    ]
    await lab.run(Daemon([program("prometheus"), *options], "Server is ready", folder / "log"))

    async def ask(path, **query):
        def fetch():
            with closing(HTTPConnection("127.0.0.1", port)) as connection:
                connection.request("GET", f"/api/v1/{path}?{urlencode(query)}")
                return json.load(connection.getresponse())

        answer = await asyncio.to_thread(fetch)
        assert answer["status"] == "success", (query, answer)
        return answer["data"]

    return ask


async def test_every_panel_has_data_from_a_real_node_and_every_alert_has_its_metrics(lab):
    node = await lab.server()
    ask = await start_prometheus(lab, node)
    dashboard = json.loads((ROOT / "deploy/dashboard.json").read_text())
    targets = [target for panel in dashboard["panels"] for target in panel["targets"]]

    async def shown(expr, instance=node.address):
        expr = re.sub(r"\$__rate_interval|\$__range", "5m", expr).replace("$instance", instance)
        found = (await ask("query", query=expr))["result"]
        return [each["metric"] for each in found if math.isfinite(float(each["value"][1]))]

    async def all_have_data():
        found = [await shown(target["expr"]) for target in targets]
        return all(found) and found

    # The first bug must show as an increase, and the time to store needs a scrape from before the moves.
    assert len(await eventually(lambda: shown("noughts_bugs_total == 0"))) == 6
    x, o = await lab.pair(node)
    await x.refusal("accept_draw")
    await play(x, o, "a1 a2 b1 b2 c1")
    with pytest.raises(InvalidStatus):
        await Peer.connect(node.port, origin="https://elsewhere.example")
    for target, found in zip(targets, await eventually(all_have_data), strict=True):
        assert set(re.findall(r"{{(\w+)}}", target["legendFormat"])) <= set(found[0]), target
        assert await shown(target["expr"], instance="another") == [], target
    assert await ask("label/version/values") == [version("noughts")]

    _, instances = dashboard["templating"]["list"]
    series, label = re.fullmatch(r"label_values\((.*), (\w+)\)", instances["query"]).groups()
    assert await ask(f"label/{label}/values", **{"match[]": series}) == [node.address]
    assert {panel["datasource"]["uid"] for panel in dashboard["panels"]} == {"${datasource}"}

    [group] = (await ask("rules"))["groups"]
    for rule in group["rules"]:
        assert (set(rule["annotations"]), set(rule["labels"])) == ({"summary", "description"}, {"severity"})
        assert set(re.findall(r"(\w+){", rule["query"])) <= set(await ask("label/__name__/values")), rule
