"""Taps at random through every page, on a tablet that changes hands and loses its link.

A seed decides each choice, and timing what there is to choose from. For more, set `TAP_SEEDS="2 3"` and `TAP_STEPS`.
"""

import os
import re
from contextlib import contextmanager
from random import Random

import pytest
from playwright.async_api import Error

from tests.harness.browser import OUTAGE, PHONE

SEEDS, STEPS = os.environ.get("TAP_SEEDS", "1").split(), int(os.environ.get("TAP_STEPS", "30"))
REVIEW = "/review?moves=a1a2b1b2c1"
TEXTS = ["Ann", "Bo", "<b>Cy", "آن", "", "a1 b2", "K7QF2M"]
IN_SIGHT = """const inSight = (selector) => {
  const top = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
  return [...top.querySelectorAll(selector)].filter((each) => each.checkVisibility() && !each.disabled);
};"""
# The header would lead away too often. A link that opens a tab is followed in this one.
TAP = f"""([chance, text, tapped]) => {{ {IN_SIGHT}
  const all = inSight(`:is(main, aside, dialog) :is(button:not([aria-disabled=true], #print), summary, select,
    input:not([readonly]), textarea:not([readonly]), a:not(#by-text, #by-mail))`);
  const label = (each) => each.id || each.ariaLabel || each.textContent;
  const likelier = all.flatMap((each) => Array(tapped.includes(label(each)) ? 1 : 8).fill(each));
  const control = likelier[Math.floor(chance * likelier.length)];
  if (!control) return "nothing";
  control.removeAttribute("target");
  for (const box of control.form?.querySelectorAll("input:not([type]), textarea") ?? []) box.value = text;
  if (control.matches("select")) control.selectedIndex = (control.selectedIndex + 1) % control.length;
  else if (control.matches("input:not([type]), textarea")) control.value = text;
  else control.click();
  if (control.matches("select, input:not([type]), textarea"))
    for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, {{ bubbles: true }}));
  return label(control);
}}"""
FAULTS = f"""() => {{ {IN_SIGHT}
  const isEmpty = (each) => !(each.ariaLabel ?? each.textContent).trim();
  const names = inSight("h1, button, a, bdi:not(td > *), .listing .title, .players .who, .standings .who");
  const leaks = document.querySelector("main").innerText.match(/undefined|NaN|\\[object|\\{{\\w+\\}}|went wrong\\./g);
  return [...names.filter(isEmpty).map((each) => each.parentElement.outerHTML), ...(leaks ?? [])];
}}"""
IS_AT_REST = """() => !document.querySelector(".loading") && (document.querySelector("dialog[open]") ||
  !document.querySelector("[aria-busy], #offline:not([hidden])") &&
  !/Connecting…|Loading…/.test(document.querySelector("main").innerText))"""
# One who only watches or reads needs no control.
HAS_A_WAY_ON = f"""() => {{ {IN_SIGHT}
  const watched = ".room[data-phase=playing], .tournament[data-status], .privacy h1";
  return inSight(`:is(main, dialog) :is(a, summary, button:not([aria-disabled=true]), ${{watched}})`).length > 0;
}}"""


class Tablet:
    """Each method that takes no argument is one thing that can happen next."""

    def __init__(self, lab, server, relay, page, rng):
        self.lab, self.server, self.relay, self.page, self.rng = lab, server, relay, page, rng
        self.site, self.is_online, self.others, self.host = f"http://{relay.address}", True, [], None
        self.tapped = []

    @property
    def code(self):
        found = re.search(r"/[rt]/(\w{6})", self.page.url)
        return found[1] if found else ""

    async def tap(self):
        self.tapped.append(await self.page.evaluate(TAP, [self.rng.random(), self.rng.choice(TEXTS), self.tapped]))
        print(self.tapped[-1])

    async def start(self, place):
        """Goes to a place, with a fresh room or tournament if it needs one."""
        self.host = None
        if place in ("friend", "link", "stranger"):
            kind, fields = ("quick_match", {}) if place == "stranger" else ("create", {"public": place == "friend"})
            self.others.append(other := await self.lab.peer(self.server, kind, name="Dee", **fields))
            key = (await other.do("create_link", code=other.room, token=other.token))["key"]
            path = {"friend": f"/r/{other.room}", "link": f"/r/{other.room}#key={key}", "stranger": "/"}[place]
        elif place in ("pupil", "host", "report"):
            self.host = await self.lab.peer(self.server, "create_tournament")
            code, token = self.host.tournament["code"], self.host.entry_token
            for name in ("Eve", "Fay"):
                self.others.append(await self.lab.peer(self.server, "enter_tournament", tournament=code, name=name))
            path = f"/t/{code}" + f"#key={token}" * (place != "pupil")
        else:
            path = place
        await self.page.goto(self.site + path)
        if place == "report":
            await self.page.locator("#start-round").press("Enter")
            await self.page.goto(f"{self.site}/t/{code}?report")
        if button := {"friend": "#join-form button", "pupil": "#enter-form button", "stranger": "#quick"}.get(place):
            await self.page.locator("#name").evaluate("(box) => (box.value = 'Gus')")
            await self.page.locator(button).press("Enter")

    async def others_act(self):
        """Most of what they ask is refused."""
        for other in self.others[-3:]:
            for pairing in other.tournament["pairings"] if other.tournament else ():
                if other.player in pairing["players"] and pairing["room"] != getattr(other, "room", None):
                    await other.ask("leave")
                    await other.ask("resume", room=pairing["room"], token=other.entry_token)
            kind = self.rng.choice(["move"] * 5 + ["offer_draw", "resign", "rematch", "rematch", "leave"])
            await other.ask(kind, cell=self.rng.choice("abc") + self.rng.choice("123"))
        if self.host:
            standing, players = self.host.tournament, self.host.tournament["players"]
            player, newcomer = (self.rng.randint(1, len(players) + 1) for _ in range(2))
            is_playing = standing["status"] == "playing"
            kind = self.rng.choice(
                ["end_round" if is_playing else "start_round"] * 3 + ["remove_player", "restore_player"]
            )
            await self.host.ask(kind, round=standing["round"] + (not is_playing), player=player, newcomer=newcomer)
        elif self.code:
            self.others.append(await self.lab.peer(self.server))
            await self.others[-1].ask("join", room=self.code, name="Hal")

    async def lose_or_find_the_link(self):
        """Pages still load, so that the tablet is never left on the browser's own page for an error."""
        self.is_online = not self.is_online
        if self.is_online:
            self.relay.release()
            return
        self.relay.hold(b"GET /ws")
        for pipe in self.relay.pipes:
            if pipe.requests and b"GET /ws" in pipe.requests[0]:
                pipe.writers[0].transport.abort()

    async def change_hands(self):
        await self.page.evaluate("document.querySelector('.not-you:not([hidden])')?.click()")
        await self.page.evaluate("document.querySelector('body > dialog .danger')?.click()")

    async def go_back(self):
        await self.page.evaluate("navigation.canGoBack && history.back()")

    async def go_home(self):
        await self.page.goto(self.site)

    async def reload(self):
        await self.page.reload()

    async def check(self):
        if self.is_online:
            await self.page.wait_for_function(IS_AT_REST)
            await self.page.wait_for_function(HAS_A_WAY_ON)
        await self.page.wait_for_load_state()
        assert await self.page.evaluate(FAULTS) == []


@contextmanager
def cut_short_by_a_load():
    """An earlier tap may load another page at any moment. The next step then checks that one."""
    try:
        yield
    except Error as error:
        if not re.search("navigation|ERR_ABORTED|Not attached", error.message):
            raise


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
async def test_no_tap_leads_to_an_exception_an_empty_name_or_a_dead_end(lab, visit, seed):
    visit.expected, server, rng = OUTAGE, await lab.server("--no-limits"), Random(seed)
    relay = await lab.relay(server.port)
    tablet = Tablet(lab, server, relay, await visit("about:blank", **PHONE), rng)
    for _ in range(4):
        await lab.peer(server, "create", public=True)
    places = ["friend", "link", "stranger", "pupil", "host", "report", "/", "/solve", "/practice", REVIEW]
    weights = {"tap": 24, "others_act": 8, "lose_or_find_the_link": 2}
    weights |= dict.fromkeys(["change_hands", "go_back", "go_home", "reload"], 1)
    for place in rng.sample(places, len(places)):
        with cut_short_by_a_load():
            await tablet.start(place)
        for event in [*rng.choices(list(weights), weights.values(), k=STEPS), "online"]:
            if event == "online":
                event = "tap" if tablet.is_online else "lose_or_find_the_link"
            with cut_short_by_a_load():
                print(place, tablet.page.url, event)
                await getattr(tablet, event)()
                await tablet.check()
            assert visit.errors == []
