// Opening an invitation from far away, on a first visit and on a return: the connections, and the wait for Join.
import { withVisitor } from "./browser.js";

/** Runs in the page. Pressing Join the moment that it shows is what proves that it was usable by then. */
function pressJoinWhenShown() {
  window.joinShownAt = new Promise((resolve) => {
    const timer = setInterval(() => {
      const buttons = [...document.querySelectorAll("button")];
      const button = buttons.find((each) => each.textContent.trim() === "Join" && !each.disabled && each.checkVisibility());
      if (!button) return;
      clearInterval(timer);
      resolve(performance.now());
      button.click();
    }, 5);
  });
}

export function run(server, { roundTripMs, handshake }) {
  async function accept(visit) {
    const host = await server.adapter.create(server.address);
    const result = await visit(`/r/${host.ticket.room}`, async (page, open) => {
      await page.addInitScript(pressJoinWhenShown);
      await open();
      await host.view.until(({ status }) => status === "playing");
      const joinMs = await page.evaluate(() => window.joinShownAt);
      return { roundTrips: joinMs / roundTripMs, joinMs };
    });
    await host.quit();
    return result;
  }
  return withVisitor(server, { roundTripMs, handshake }, async (visit) => ({
    firstVisit: await accept(visit),
    returnVisit: await accept(visit),
  }));
}
