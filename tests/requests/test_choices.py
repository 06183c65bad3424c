"""What a player may do just now is worked out by the server, the terminal and the browser. All three must agree."""

import json
from contextlib import suppress
from random import Random

import msgspec

from noughts.game.board import MARKS
from noughts.protocol.errors import Refused
from noughts.rooms import decide, matches
from noughts.rooms.room import Match, Seat
from noughts_cli.present.room.choices import Act, Choices
from tests.harness.parsing import parse
from tests.harness.processes import node
from tests.harness.simulation import Simulation

TYPES = {model.model_fields["type"].default for rules in decide.ALLOWED.values() for model in rules}
ACTIONS = sorted({*TYPES, "new_terms"})
ROOMS = [
    {},
    {"guest": None},
    {"bot": "easy"},
    {"clock": {"initial": 60}},
    {"public": True},
    {"start": {"moves": ["b2"]}},
    {"patient": True},
    {"patient": True},
    {"patient": True, "sharp": True},
]
IN_THE_BROWSER = """
    import { readFileSync } from "node:fs";
    import { allowed } from "./server/noughts/web/room/choices.js";
    console.log(JSON.stringify(JSON.parse(readFileSync(process.env.MOMENTS)).map((each) => allowed(...each))));
"""


def request(kind, room, rng):
    fields = {
        "move": {"cell": rng.choice(room.state.empty_cells or ["b2"])},
        "rename": {"name": f"Name {rng.random():.9f}"},
        "react": {"reaction": "oops"},
        "rematch": {"terms": msgspec.to_builtins(room.state.rematch_terms)},
        "new_terms": {"type": "rematch", "terms": {"clock": {"initial": 5 + rng.random() * 999}, "sharp": True}},
    }
    return {"type": kind, **fields.get(kind, {})}


def wander(seed):
    """Gives a room after each of some random steps. Every third room is a tournament's."""
    rng = Random(seed)
    room = Simulation(**rng.choice(ROOMS))
    if seed % 3 == 0:
        seats = tuple(Seat(who, who, nodes=(who,)) for who in ("ann", "bo"))
        room.room = matches.create("K7QF2M", Match("CUP234", 1, 0), seats, (60_000, 0), (), room.at)
    if room.state.patient and seed % 2:
        room.connect("bo", False)
        yield room
        room.wait(61_000)
    for _ in range(40):
        who, kind = (
            rng.choice(["ann", "bo"]),
            rng.choice([*ACTIONS, *ACTIONS, "move", "move", "wait", "connect", "join"]),
        )
        with suppress(Refused):
            if rng.random() < 0.02:
                room.do(who, "leave")
            elif kind == "wait":
                room.wait(rng.choice([1000, 61_000]))
            elif kind == "connect":
                room.connect(who, rng.random() < 0.6)
            elif kind == "join":
                room.join(who)
            else:
                fields = request(kind, room, rng)
                room.do(who, fields.pop("type"), **fields)
        if room.room is None:
            return
        yield room


def on_the_server(room, key):
    """The requests that would change the room."""

    def changes(kind):
        try:
            asked = parse(json.dumps(request(kind, room, Random(-1000))).encode())
            return decide.act(room.room, key, asked, room.at) != room.room
        except Refused as refusal:
            # No state shows the pause between reactions.
            return refusal.code == "rate_limited"

    return set(filter(changes, ACTIONS))


def in_the_terminal(state, mark, now):
    kinds = {
        Act.ADD_BOT: ["add_bot"],
        Act.MOVE: ["move"],
        Act.OFFER_DRAW: ["offer_draw"],
        Act.ANSWER: ["rematch", "decline_rematch"] if state.result else ["accept_draw", "decline_draw"],
        Act.RESIGN: ["resign"],
        Act.REMATCH: ["rematch"],
        Act.NEW_TERMS: ["new_terms"],
        Act.CLAIM: ["claim"],
        Act.REACT: ["react"],
        Act.RENAME: ["rename"],
    }
    choices = Choices(state, mark, lambda at: max(0, at - now) / 1000)
    return {kind for act in kinds if choices.allows(act) for kind in kinds[act]}


def comparable(kinds, state):
    """The requests, without those that a client may leave out on purpose."""
    # An offer in return is only another way to accept.
    same_as_accepting = {"offer_draw"} if "accept_draw" in kinds else set()
    # A tournament's second game starts by itself, so these only shorten a pause of five seconds.
    needless = {"rematch", "decline_rematch"} if state.match and state.match.next_game_at else set()
    return set(kinds) & set(ACTIONS) - same_as_accepting - needless


async def test_the_server_the_terminal_and_the_browser_allow_the_same(tmp_path):
    moments, truths = [], []
    for seed in range(90):
        for room in wander(seed):
            for mark in MARKS:
                seat = room.room.seats[room.room.index_of(mark)]
                if seat and seat.key and seat.nodes:
                    moments.append((room.state, mark, room.now))
                    truths.append(on_the_server(room, seat.key))
            moments.append((room.state, None, room.now))
            truths.append(set())
    assert set().union(*truths) == set(ACTIONS)
    assert any(state.rematch_terms for state, *_ in moments)
    (file := tmp_path / "moments.json").write_bytes(msgspec.json.encode(moments))
    in_the_browser = json.loads(await node("--input-type=module", "-e", IN_THE_BROWSER, MOMENTS=str(file)))
    for moment, truth, browser in zip(moments, truths, in_the_browser, strict=True):
        server, terminal, browser = (comparable(each, moment[0]) for each in (truth, in_the_terminal(*moment), browser))
        assert (terminal, browser) == (server, server), moment
