"""A walk through every screen, in any language, and what can be checked on each."""

import re

from playwright.async_api import expect

from tests.harness.browser import PHONE, skip_ahead
from tests.harness.peer import play
from tests.harness.tournaments import play_both, sit

PROJECTOR = {"viewport": {"width": 1024, "height": 650}}
X_WINS, O_WINS = "a1 a2 b1 b2 c1", "a1 a2 b1 b2 c3 c2"
_WORDS = """() => {
  const page = document.body.cloneNode(true);
  const named = ["aria-label", "placeholder", "title", "alt"].flatMap((name) =>
    [...page.querySelectorAll(`[${name}]`)].map((each) => each.getAttribute(name)));
  for (const each of page.querySelectorAll("[translate=no], option[lang]")) each.replaceWith(" ");
  for (const each of page.querySelectorAll("*")) each.append(" ");
  return [document.title, page.textContent, ...named];
}"""
_SPILLING = """() => {
  const boxes = "html, dialog, button:not(.cell), .button, label, .card, .player, .tile, .step, .tournament-main";
  const spilling = [...document.querySelectorAll(boxes)].filter((each) => each.scrollWidth > each.clientWidth + 1);
  const header = document.querySelector("header"), row = document.querySelector(".language").offsetHeight;
  if (header.offsetHeight >= 1.9 * row) spilling.push(header);
  const [wide, whole] = [document.querySelector(".wide"), document.documentElement];
  if (wide && innerWidth > 1000 && whole.scrollHeight > innerHeight + 1) spilling.push(wide);
  return spilling.map((each) => `${each.tagName}#${each.id}: ${each.innerText.slice(0, 60)}`);
}"""
# The walk has no long name of its own, so each that shows must be whole, and would be if it had Arabic's low dots.
_CUT_NAMES = """() => [...document.querySelectorAll("bdi")].filter((name) => name.offsetWidth).flatMap((name) => {
  const [pen, range] = [document.createElement("canvas").getContext("2d"), new Range()];
  const { fontWeight, fontSize, fontFamily } = getComputedStyle(name);
  pen.font = `${fontWeight} ${fontSize} ${fontFamily}`;
  range.selectNodeContents(name);
  const baseline = range.getBoundingClientRect().bottom - pen.measureText("x").fontBoundingBoxDescent;
  const dots = baseline + pen.measureText("علي").actualBoundingBoxDescent;
  const clips = (box) => getComputedStyle(box).overflowY === "hidden" && !box.matches(".unseen");
  if ([name, name.parentElement].some((box) => clips(box) && dots > box.getBoundingClientRect().bottom + 0.5))
    return `cut below: ${name.textContent}`;
  return clips(name) && name.scrollWidth > name.clientWidth ? `cut short: ${name.textContent}` : [];
})"""
_BADLY_SET = """() => {
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.offsetWidth);
  const box = (each) => each.getBoundingClientRect();
  const breaksAWord = ({ firstChild: text }) => [...(text?.data ?? "").matchAll(/[\\p{L}\\d]+/gu)].some((word) => {
    const range = new Range();
    range.setStart(text, word.index);
    range.setEnd(text, word.index + word[0].length);
    return new Set([...range.getClientRects()].map(({ top }) => top)).size > 1;
  });
  const [answers] = shown(".with-offer"), [first] = shown(".wide #host-controls > *");
  return [
    ...shown("thead th, td:not(.real-name) > bdi").filter(breaksAWord),
    ...shown("#review .idea").filter((idea) => answers && box(idea).bottom > box(answers).top + 1),
    ...shown(".wide #host-controls > *").filter((each) => innerWidth > 1000 && box(each).top >= box(first).bottom),
    ...shown("p, #your-move > span").filter((each) => /[。\uff01\uff1f] /.test(each.innerText)),
  ].map((each) => `${each.tagName}#${each.id}: ${each.innerText.slice(0, 60)}`);
}"""
_BOARDS = """() => [...document.querySelectorAll(".board")].filter((board) => board.offsetWidth).map((board) =>
  board.querySelector("[data-cell=a1]").offsetLeft < board.querySelector("[data-cell=c1]").offsetLeft)"""
_THE_SAME_IN_ALL = re.compile(r"\b(?:[abc][123]|[XO]|noughts)\b")


async def untranslated(page):
    """The words, shown or spoken, that are outside the made-up language's brackets."""
    found = []
    for text in await page.evaluate(_WORDS):
        rest, count = text, 1
        while count:
            rest, count = re.subn("⟦[^⟦⟧]*⟧", " ", rest)
        found += re.findall(r"[^\W\d]+", _THE_SAME_IN_ALL.sub("", rest))
    return found


async def fits(page):
    assert await page.evaluate(_SPILLING) == []
    assert await page.evaluate(_CUT_NAMES) == []
    assert await page.evaluate(_BADLY_SET) == []
    assert all(await page.evaluate(_BOARDS)), "the board runs from right to left"


class Walk:
    """Controls are found by id, and pressed with the keyboard, which the guard against double taps lets through."""

    def __init__(self, visit, lab, server, tag, check):
        self._visit, self._lab, self._server, self._tag, self._check = visit, lab, server, tag, check
        self.page = None

    async def everywhere(self):
        self._visit.expected = "404"
        self.page = await self._visit(f"{self._server.site}/?lang={self._tag}", **PHONE)
        await self._rooms()
        await self._coach()
        await self._tournament()

    async def _see(self, *awaited, page=None):
        page = page or self.page
        for selector in awaited:
            await expect(page.locator(selector).first).to_be_visible()
        await self._check(page)

    async def _press(self, *selectors, page=None):
        for selector in selectors:
            await (page or self.page).locator(f"{selector}:visible").first.press("Enter")

    async def _ask(self, *selectors, page=None):
        """Each opens a dialog."""
        for selector in selectors:
            await self._press(selector, page=page)
            await self._see("dialog[open]", page=page)
            await self._press("dialog[open] .dismiss", page=page)

    async def _go(self, path, *awaited):
        await self.page.goto(self._server.site + path)
        await self._see(*awaited)

    async def _rooms(self):
        await self._press("#options summary")
        await self.page.locator("#sharp").check()
        await self.page.locator("#clock").select_option("60+2")
        await self._see(".options")
        await self._press("#friend")
        await self._see("#invite")
        await self._press("#continue")
        await self._see("#personal-qr path")
        await self._press("#add-easy", "#hints", "#hint-card .chips button")
        await self._see("#hint-card .idea")
        await self._press("#hint-card [aria-pressed=true]", "#resign")
        await self._see("dialog[open]")
        await self._press("#really-resign")
        await self._see("#cause")

        x = await self._lab.peer(self._server, "create", public=True, clock={"initial": 300})
        await self._go(f"/r/{x.room}", "#join-form")
        await self._press("#join-form button", "#react")
        await x.do("react", reaction="hello")
        await x.do("move", cell="b2")
        await self._press("[data-cell=a1][aria-disabled=false]")
        await x.until(lambda state: state["turn"] == "X" and state["moves"])
        await x.do("move", cell="c3")
        await x.do("offer_draw")
        await self._see("#accept")
        await self._go("/", "#your-games li", "#public-rooms li", "#banner", "#not-you")
        await self._go("/nowhere", "#banner")
        await self._go("/privacy", "#banner")
        await self._go(f"/r/{x.room}", "#accept")
        await self._press("#accept")
        await self._see("#rematch")
        await self._ask("#mix", "#rename", "#leave", "#report-player")
        await x.do("rematch", terms={"clock": {"initial": 90}, "sharp": True})
        await self._see("#accept")
        await self._press("#open-review")
        await self._see("#review .idea")
        await skip_ahead(self.page, 1000)
        await self._press("#accept")
        await self._see("#resign", "#past-games a")
        await x.do("resign")

        await self._go("/", "#one-device")
        await self._press("#one-device")
        await self._see("#resign")
        x, o = await self._lab.pair(self._server)
        await play(x, o, X_WINS)
        await self._go(f"/r/{x.room}", "#open-review")

    async def _coach(self):
        await self._go("/solve?board=X-------O", "#reasons .chips button")
        await self._press("#reasons .chips button", ".later", "#play-from summary")
        await self._see("#play-easy")
        await self._go("/review?moves=a1a2b1b2c1", ".idea")
        await self._go("/review", "#pasted")
        await self._go("/practice", ".cell[aria-disabled=false]")
        await self._press("[data-cell=a1]", "[data-cell=b1]", "[data-cell=c1]", ".more summary")
        await self._see("#feedback")
        await self.page.locator("#topic").select_option("fork")
        await self._see("[data-held=X]")

    async def _tournament(self):
        host = await self._visit(f"{self._server.site}/?lang={self._tag}", **PROJECTOR)
        await self._press("#host", page=host)
        await self._see("#why-spare", page=host)
        await self._press("#spare-link .dismiss", page=host)
        await self._see("#door", page=host)
        code = host.url[-6:]
        others = [await self._lab.peer(self._server, "enter_tournament", tournament=code, name=n) for n in "ABC"]
        await self._go(f"/t/{code}", "#enter-form")
        await self.page.locator("#name").fill("Dee")
        await self._press("#enter-form button")
        await self._see("#own")
        await self._see("#standings li:nth-child(4)", page=host)
        await self._ask("#standings button", "#spare", "#delete", page=host)
        await self._press("#start-round", page=host)
        await self._see("#resign")
        for each in others:
            await sit(each, 1)
        pair = [each for each in others if sum(other.room == each.room for other in others) == 2]
        await play_both(*sorted(pair, key=lambda each: each.mark != "X"), X_WINS, O_WINS)
        await self._see(".tile", ".ranked", page=host)
        await self._ask("#projector-view button", "#show-door", page=host)
        await self._press("#end", "#really-end", page=host)
        await host.locator("#start").select_option("fork")
        await self._see("#start-picture svg", page=host)
        await self._press("#finish", "#really-finish", page=host)
        await self._see("#podium li", page=host)
        await self._see("#podium li")
        await host.goto(f"{host.url}?report")
        await self._press("#each-player summary", page=host)
        await self._see("#players td", page=host)
        await host.set_viewport_size(PHONE["viewport"])
        await self._see(page=host)
        await host.goto(f"{self._server.site}/t/{code}")
        await self._see("#podium li", page=host)
