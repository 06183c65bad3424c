"""Both clients against `cases.json`: each request happens exactly once, or its error names what did not happen.

Ann, who is X, has the client under test. Bo is her opponent, and Tab is her seat on another device. In a `scene` she
`asks` for some things at once, and the first meets a `fault`. While it lasts, the others act (`meanwhile`), and again
once she has her answers (`afterwards`). Her errors must begin as in `fails`, and the room must be as in `then`.
If a case is `unsure`, she cannot tell a lost frame from a lost reply, and her error must say "may not".
"""

import asyncio
import json
from pathlib import Path
from typing import get_args

import pytest

from noughts.protocol.requests import WriteRequest
from noughts_cli.client.room_changes import ROOM_CHANGES
from noughts_cli.client.tournament_changes import TOURNAMENT_CHANGES
from tests.harness.processes import PATIENCE, node
from tests.requests.clients import Browser, PythonClient
from tests.requests.link import Link

TABLE = json.loads(Path(__file__).with_name("cases.json").read_text())
UNSURE = {
    "Couldn't offer a draw": "Your draw offer may not have got through",
    "Couldn't offer a rematch": "Your rematch offer may not have got through",
    "didn't get through": "may not have got through",
    "was not": "may not have been",
}
FIELDS = {"move": "cell", "rename": "name", "add_bot": "level", "react": "reaction", "rematch": "terms"}
TERMS = {"sharp": {"sharp": True}, "fast": {"clock": {"initial": 15, "increment": 1}}, "plain": {}}
# A frame that is "lost" turns up after all, on its old socket, when everything else is over.
FAULTS = {
    "frame": ["offline", "frame lost"],
    "offline": ["offline"],
    "frame lost": ["frame lost"],
    "slow": ["frame slow"],
    "reply": ["reply lost", "reply slow"],
    "reply lost": ["reply lost"],
    "either": ["offline", "frame lost", "frame slow", "reply lost", "reply slow"],
}
AT_ONCE = 6


def request(words):
    kind, _, value = words.partition(" ")
    return kind, {FIELDS[kind]: TERMS[value] if kind == "rematch" else value} if value else {}


def summary(state):
    result, players = state["result"], state["players"]
    return {
        **{field: state[field] for field in ("game", "draw_offer", "rematch_offer", "sharp")},
        "terms": next((name for name, terms in TERMS.items() if terms == state["rematch_terms"]), None),
        "reactions": state["reaction"]["number"] if state["reaction"] else 0,
        **{mark: player and player["name"] for mark, player in players.items()},
        "moves": " ".join(state["moves"]),
        "plies": len(state["moves"]),
        "result": result and " ".join(filter(None, (result["winner"], result["reason"]))),
        "score": sum(player["score"] for player in players.values() if player),
    }


class Trial:
    def __init__(self, lab, server, link, ann):
        self._lab, self._server, self._link, self._ann, self._peers = lab, server, link, ann, {}

    async def run(self, case, fault):
        self._room, self._token = await self._ann.create(self._link.address, case["asks"] == ["claim"])
        self._watcher = await self._lab.peer(self._server, "watch", room=self._room)
        await self._play(TABLE["scenes"][case["scene"]])
        wire = self._link.wire
        failures = await self._ask_through(fault, wire, case)
        wanted = case.get("fails", [])
        if case.get("unsure") and fault.endswith("lost"):
            wanted = [each.replace(sure, unsure) for each in wanted for sure, unsure in UNSURE.items() if sure in each]
        assert len(failures) == len(wanted), failures
        assert all(map(str.startswith, failures, wanted)), failures
        await self._play(case.get("afterwards", []))
        state = await self._truth()
        assert {key: summary(state)[key] for key in case["then"]} == case["then"]
        await self._ann.shows(state["version"])
        # A reaction is never sent again, so a late one is the only one.
        if fault == "frame lost" and not case["asks"][0].startswith("react"):
            await wire.deliver_frame()
            assert await self._truth() == state, "The late frame has changed the room."

    async def _ask_through(self, fault, wire, case):
        wire.hold(frame=fault.startswith("frame"), replies=fault != "frame slow")
        if fault == "offline":
            self._link.is_up.clear()
            wire.cut()
            await self._ann.is_offline()
        asking = asyncio.create_task(self._ann.ask([request(each) for each in case["asks"]]))
        if fault == "offline":
            # Calls are taken in order, so after this one she has asked.
            await asyncio.create_task(self._ann.is_offline())
        else:
            await (wire.has_frame if fault.startswith("frame") else wire.has_reply).wait()
        if "overtaken by" in case:
            await self._watcher.until(lambda state: case["overtaken by"] in state["moves"])
        for step in case.get("meanwhile", []):
            await self._do(step)
        if fault == "offline":
            self._link.is_up.set()
        elif fault.endswith("lost"):
            wire.cut()
        else:
            await (wire.deliver_frame() if fault == "frame slow" else wire.deliver_replies())
        return await asking

    async def _play(self, steps):
        for step in steps:
            await self._do(step)
            await self._ann.shows((await self._truth())["version"])

    async def _do(self, step):
        who, _, words = step.partition(" ")
        kind, fields = request(words)
        if who == "Ann":
            assert await self._ann.ask([(kind, fields)]) == []
        elif kind == "join":
            self._peers[who] = await self._lab.peer(self._server, "join", room=self._room, name=who)
        elif kind == "goes":
            self._peers[who].drop()
            claim_at = (await self._watcher.until(lambda state: state["claim_at"]))["claim_at"]
            while (await self._watcher.ask("list_seats", seats=[]))["now"] < claim_at:
                pass
        elif kind == "returns":
            self._peers[who] = await self._lab.resumed(self._server, self._peers[who])
            await self._watcher.until_online("O", True)
        else:
            if who not in self._peers:
                self._peers[who] = await self._lab.peer(self._server, "resume", room=self._room, token=self._token)
            await self._peers[who].do(kind, **fields)

    async def _truth(self):
        await self._watcher.do("ping")
        return self._watcher.state


@pytest.fixture(params=["python", "browser"])
async def new_client(request):
    if request.param == "python":
        yield PythonClient
    else:
        browser = await Browser().start()
        yield browser.tab
        await browser.stop()


@pytest.mark.parametrize("kind", ROOM_CHANGES)
async def test_a_request_happens_once_or_is_named_as_not_done(lab, server, new_client, kind):
    places, problems = asyncio.Semaphore(AT_ONCE), []
    if kind == "claim":
        server = await lab.server("--no-limits", "--grace", "0.05")

    async def run(case, fault):
        async with places, Link(server) as link:
            ann = new_client()
            try:
                async with asyncio.timeout(PATIENCE):
                    await Trial(lab, server, link, ann).run(case, fault)
            except (AssertionError, TimeoutError) as error:
                problems.append(f"{fault}: {case}\n{error!r}")
            await ann.close()

    cases = [case for case in TABLE["cases"] if request(case["asks"][0])[0] == kind]
    faults = {fault for case in cases for fault in FAULTS[case["fault"]]}
    assert faults == set(FAULTS["either"]), f"{kind} needs a case for each fault."
    await asyncio.gather(*(run(case, fault) for case in cases for fault in FAULTS[case["fault"]]))
    assert not problems, "\n\n".join(problems)


async def test_both_clients_have_the_same_row_for_every_change_in_the_protocol():
    script = """
        const { ROOM_CHANGES } = await import("./server/noughts/web/net/room-changes.js");
        const { TOURNAMENT_CHANGES } = await import("./server/noughts/web/net/tournament-changes.js");
        const rows = Object.entries({ ...ROOM_CHANGES, ...TOURNAMENT_CHANGES });
        console.log(JSON.stringify(rows.map(([type, it]) => [type, [it.notDone, it.maybeNotDone]])));
    """
    rows = {**ROOM_CHANGES, **TOURNAMENT_CHANGES}
    kinds = [model.model_fields["type"].default for model in get_args(WriteRequest)]
    in_the_browser = dict(json.loads(await node("--input-type=module", "-e", script)))
    assert in_the_browser == {kind: [rows[kind].not_done, rows[kind].maybe_not_done] for kind in kinds}
