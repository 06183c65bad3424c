"""Disorderly users: they send any valid request at any time, and check only that each gets exactly one reply.

They double their requests, do not wait for replies, open several sockets for one seat or host, reuse their tokens and
hang up in mid-request. The requests come from the protocol's own union, so a new one is sent with no change here. A
new field fails the run until `FIELDS` gives it a value.
"""

import asyncio
import json
import math
from collections import deque
from contextlib import suppress
from itertools import count
from typing import get_args

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake

from noughts.protocol import requests as ask
from noughts.protocol.parsing import REQUESTS, BadRequest
from tests.harness.parsing import parse
from tests.harness.plain_game import NAMES as CELLS

# What a node logs when it has met a bug, whether or not it survives.
BUGS = (*(f"{place}_failed" for place in ("node", "room", "tournament", "record", "request", "page")), "internal_error")
# The gauges that are 0 once everyone has gone.
HOLDINGS = ("sockets", "rooms", "tournaments", "timers", "queued")
# In a tally, this comes before each request that a mob got through.
GRANTED = "granted "
ADMIN_TOKEN = "the mob knows this token"
_ANSWER_WITHIN = 60
_LONGEST_VIGIL_MS = 10_000


def _one_of(*values):
    return lambda user: user.rng.choice(values)


def _near(read):
    """Mostly what the user last saw, as a real client would send."""
    return lambda user: read(user) + (user.rng.random() < 0.1) * user.rng.choice([-1, 1])


FIELDS = {
    "room": lambda user: user.some_room(),
    "tournament": lambda user: user.rng.choice(user.mob.tournaments),
    "token": lambda user: user.token if user.rng.random() < 0.85 else user.someone_elses_token(),
    "nonce": _one_of("a" * 22, "b" * 22),
    "seats": lambda user: [{"room": room, "token": user.token} for room in user.mob.rooms],
    "admin_token": _one_of(*[ADMIN_TOKEN] * 9, "a guess"),
    "code": lambda user: user.some_room() if user.rng.random() < 0.6 else user.rng.choice(user.mob.tournaments),
    "block": lambda user: user.mob.block or "none",
    "seat": _one_of(0, 1),
    "report": lambda user: user.mob.report or "none",
    "days": _one_of(0.00002, 1),
    "cursor": _one_of(0, 1),
    "game": _near(lambda user: user.state.get("game", 1)),
    "if_version": _near(lambda user: user.state.get("version", 1)),
    "ply": _near(lambda user: len(user.state.get("moves", ()))),
    "round": _near(lambda user: user.standing.get("round", 0) + (user.standing.get("status") != "playing")),
    **dict.fromkeys(["player", "newcomer"], lambda user: user.some_player()),
    "cell": _one_of(*CELLS),
    "name": _one_of("Ann", "Bo", "Ann", ""),
    "date": _one_of("2031-02-03"),
    "title": _one_of("", "Year 5"),
    "clock": _one_of({"initial": 5}, {"initial": 30, "increment": 1}),
    "start": _one_of({"moves": ["b2"]}, {"board": "XX.OO...."}, {"board": "XXXXX...."}, None, None),
    "terms": _one_of({}, {"sharp": True}, {"sharp": True}, {"clock": {"initial": 5}}),
    "reaction": _one_of("hello", "oops"),
    "text": lambda user: f"http://host/r/222222#key={user.token}",
    "board": _one_of("X...O...."),
    "moves": _one_of(["c3", "a3", "b2", "b3", "a1"], ["b2", "b2"]),
    "position": _one_of("a3 c1"),
    "given": _one_of(0, 1, 9),
    "result": _one_of({"winner": "O", "reason": "resignation"}),
    "players": _one_of({"X": "Ann", "O": "Bo"}, [{"name": "Ann", "id": "1"}, {"name": "Bo"}]),
    "reference": lambda user: user.rng.choice(user.mob.homes),
    "after": _one_of(0, 1),
    "wait": _one_of(0, 0.2),
    "topic": _one_of("lines", "fork"),
    "task": _one_of("mistake:..X......", "nothing"),
    "answer": _one_of("b2", "none"),
    **dict.fromkeys(["bot", "level"], _one_of("easy", "perfect", None)),
    "patient": lambda user: user.mob.is_patient,
    **dict.fromkeys(["mark", "first"], _one_of("X", "O")),
    **dict.fromkeys(
        ["public", "program", "boards", "open", "sharp", "nicknames", "untimed", "dry_run"],
        _one_of(True, False),
    ),
}


def _types(*unions):
    return [model.model_fields["type"].default for union in unions for model in get_args(union) or [union]]


# By where a user is, the requests that are likely to get somewhere.
_OUTSIDE_A_ROOM, _IN_A_ROOM = (
    _types(ask.RoomEntry, ask.QuickMatch),
    _types(ask.Action, ask.Leave, ask.QuickMatch, ask.Move, ask.ReportPlayer, ask.CreateLink),
)
_OUTSIDE_A_TOURNAMENT = _types(ask.TournamentEntry, ask.EnterTournament, ask.EnterTournament)
_AS_HOST = _types(ask.HostCommand, ask.NewHostKey, ask.DeleteTournament, ask.LeaveTournament, *[ask.StartRound] * 3)


class User:
    def __init__(self, mob):
        self.mob, self.rng, self.token = mob, mob.rng, mob.new_token()
        self._headers = {"X-Forwarded-For": self.rng.choice(mob.homes)}
        self.state, self.standing, self.is_host = {}, {}, False
        self._socket, self._unanswered, self._ids, self._now = None, deque(), count(), 0

    def some_room(self):
        if self.state and self.rng.random() < 0.5:
            return self.state["room"]
        tables = [each["room"] for each in self.standing.get("pairings", ())]
        return self.rng.choice(tables if tables and self.rng.random() < 0.7 else self.mob.rooms)

    def someone_elses_token(self):
        return self.mob.link if self.mob.link and self.rng.random() < 0.5 else self.rng.choice(self.mob.users).token

    def some_player(self):
        players = [each["player"] for each in self.standing.get("players", ())]
        return self.rng.choice(players if players and self.rng.random() < 0.8 else [1, 2, 3, 4])

    def _called_for(self):
        """What only the state of this moment allows. Chance alone would seldom send it in time."""
        answers = {"draw_offer": ["accept_draw", "decline_draw"], "rematch_offer": ["rematch", "decline_rematch"]}
        kinds = [kind for offer, each in answers.items() if self.state.get(offer) for kind in each]
        kinds += {"playing": ["move"], "finished": ["rematch"]}.get(self.state.get("status"), [])
        if self.state.get("public") and self.rng.random() < 0.3:
            kinds += ["report_player", "admin_block"]
        if self.mob.block:
            kinds.append("admin_unblock")
        if self.is_host and len(self.standing["players"]) > 1:
            kinds += ["restore_player", "pair_latecomers" if self.standing["status"] == "playing" else "start_round"]
        return kinds

    def _likely(self):
        if (kinds := self._called_for()) and self.rng.random() < 0.4:
            return kinds
        in_a_room = _IN_A_ROOM if self.state else _OUTSIDE_A_ROOM
        in_a_tournament = _AS_HOST if self.is_host else ["leave_tournament", "resume"]
        if self.rng.random() < self.mob.taste_for_tournaments:
            return in_a_tournament if self.standing else _OUTSIDE_A_TOURNAMENT
        return in_a_room

    def request(self, kind):
        """A valid one. Some fields rule others out, so it may take a few tries."""
        fields = {name: each for name, each in REQUESTS[kind].model_fields.items() if name not in ("type", "id")}
        for _ in range(100):
            chosen = [n for n, each in fields.items() if each.is_required() or self.rng.random() < _chance_of(n)]
            request = {"type": kind, **{name: FIELDS[name](self) for name in chosen}}
            with suppress(BadRequest):
                parse(json.dumps(request).encode())
                return request
        raise AssertionError(f"FIELDS makes no valid {kind}.")

    async def send(self, request):
        if self._socket:
            self._unanswered.append((number := next(self._ids), request["type"]))
            with suppress(ConnectionClosed):
                await self._socket.send(json.dumps({**request, "id": number}))

    async def run(self):
        while not self.mob.is_over():
            try:
                socket = await connect(
                    self.mob.address(),
                    proxy=None,
                    ping_interval=None,
                    compression=None,
                    additional_headers=self._headers,
                )
            except (OSError, TimeoutError, InvalidHandshake):
                await asyncio.sleep(0.2)
                continue
            self._socket, self._unanswered = socket, deque()
            reading = asyncio.create_task(self._read(socket))
            try:
                await self._misbehave(reading)
            finally:
                self._socket = None
                socket.transport.abort()
                await reading
                self.state, self.standing, self.is_host = {}, {}, False

    async def _misbehave(self, reading):
        rng, mob = self.rng, self.mob
        await self._be_a_second_tab(rng.choice(mob.users))
        while not (mob.is_over() or reading.done()):
            await self._sit_out_an_absence()
            kinds = self._likely() if rng.random() < 0.85 else list(REQUESTS)
            [kind] = rng.choices(kinds, [mob.weights[each] for each in kinds])
            request, roll = self.request(kind), rng.random()
            await self.send(request)
            if roll < 0.1:
                await self.send(request)
            elif roll < 0.3:
                # All who are there act at the same moment, half of the time in the same way.
                for other in [each for each in mob.users if each is not self and self._is_beside(each)]:
                    await other.send(other.request(kind if roll < 0.2 else rng.choice(other._likely())))
            elif roll < 0.34:
                mob.tally["hang-ups in mid-request"] += 1
                return await asyncio.sleep(rng.random() * 0.02)
            elif roll < 0.36:
                self.token = mob.new_token()
            await asyncio.sleep(rng.random() ** 2 * mob.pause)
        await self._sit_out_an_absence()
        give_up_at = asyncio.get_running_loop().time() + _ANSWER_WITHIN
        self._socket = None
        while self._unanswered and not reading.done():
            if asyncio.get_running_loop().time() > give_up_at:
                return mob.found.add(f"a {self._unanswered[0][1]} got no reply")
            await asyncio.sleep(0.1)
        return None

    async def _sit_out_an_absence(self):
        wait = (self.state.get("claim_at") or math.inf) - self._now
        if wait < _LONGEST_VIGIL_MS and self.rng.random() < 0.7:
            await asyncio.sleep(wait / 1000)
            await self.send(self.request("claim"))

    def _is_beside(self, other):
        same_room = self.state and self.state["room"] == other.state.get("room")
        return same_room or (self.standing and self.standing["code"] == other.standing.get("code"))

    async def _be_a_second_tab(self, first):
        if self.rng.random() < 0.5:
            self.token = first.token
            if first.standing:
                await self.send({"type": "enter_tournament", "tournament": first.standing["code"], "token": self.token})
            if first.state:
                await self.send({"type": "resume", "room": first.state["room"], "token": self.token})

    async def _read(self, socket):
        with suppress(ConnectionClosed):
            async for text in socket:
                frame = json.loads(text)
                if "id" in frame:
                    self._check_reply(frame)
                self._follow(frame)

    def _check_reply(self, frame):
        if not self._unanswered or frame["id"] < self._unanswered[0][0]:
            self.mob.found.add("a request got two replies")
            return
        while (asked := self._unanswered.popleft())[0] != frame["id"]:
            self.mob.found.add(f"a {asked[1]} got no reply")
        self.mob.tally["disorderly requests"] += 1
        if frame["type"] != "error":
            self.mob.granted.add(asked[1])

    def _follow(self, frame):
        mob, self._now = self.mob, frame.get("now", self._now)
        match frame["type"]:
            case "joined":
                self.state = frame["state"]
                _remember(mob.rooms, frame["room"])
            case "state":
                if frame["state"]["room"] != self.state.get("room"):
                    mob.found.add("a socket was sent a room that it is not in")
                elif frame["state"]["version"] < self.state["version"] and not mob.store_goes_back:
                    mob.found.add("a version went down")
                self.state = frame["state"]
            case "blocks":
                mob.block = next((each["id"] for each in frame["blocks"]), None)
            case "arranged":
                self.token = self.rng.choice(frame["players"])["token"]
                _remember(mob.rooms, frame["room"])
            case "link":
                mob.link = frame["key"]
            case "reports":
                mob.report = next((each["id"] for each in frame["reports"]), None)
            case "left":
                self.state = {}
            case "entered":
                self.standing, self.is_host = frame["tournament"], frame["host"]
                self.token = frame["token"] or self.token
                _remember(mob.tournaments, self.standing["code"])
            case "tournament":
                if frame["tournament"]["code"] != self.standing.get("code"):
                    mob.found.add("a socket was sent a tournament that it is not in")
                self.standing = frame["tournament"]
            case "left_tournament":
                self.standing, self.is_host = {}, False


def _chance_of(field):
    return 0.9 if field in ("token", "name", "patient") else 0.3


def _remember(codes, code):
    if code not in codes:
        codes.append(code)


class Mob:
    """A few users who crowd into the same few rooms. Each mob has its own habits, so that some go deep.

    The nodes must have `ADMIN_TOKEN`, and believe their `X-Forwarded-For`.
    """

    def __init__(self, address, rng, tally, is_over, *, pause, store_goes_back=False):
        """`address` gives the URL for each new socket, and a user rests for up to `pause` seconds."""
        self.address, self.rng, self.tally, self.is_over = address, rng, tally, is_over
        self.pause, self.store_goes_back = pause, store_goes_back
        self.found, self.granted = set(), set()
        self.rooms, self.tournaments = deque(["222222"], maxlen=2), deque(["222222"], maxlen=1)
        self.weights = {kind: 0.05 + rng.random() ** 2 for kind in REQUESTS}
        self.weights |= {kind: 0.1 * rng.random() for kind in ("finish_tournament", "delete_tournament")}
        self.weights["start_round"] += 0.5
        self.taste_for_tournaments, self.is_patient = rng.choice([0, 0.5, 0.9]), rng.random() < 0.5
        self.block = self.report = self.link = None
        self.homes = [f"10.{rng.randrange(256)}.{rng.randrange(256)}.{last}" for last in range(3)]
        self.users = [User(self) for _ in range(rng.randint(2, 6))]

    def new_token(self):
        return self.rng.randbytes(12).hex()

    async def run(self):
        await asyncio.gather(*(user.run() for user in self.users))
        self.tally.update(f"{GRANTED}{kind}" for kind in self.granted)


def print_tally(tally):
    for name, number in sorted(tally.items()):
        if not name.startswith(GRANTED):
            print(f"{number:>9,}  {name}")
