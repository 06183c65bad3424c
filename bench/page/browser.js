// A visit in the system's Chromium, which reaches the server through a relay and can reach nothing else.
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { freePort, HOST } from "../lib/ports.js";
import { listenAndRelay } from "../lib/relay.js";
import { pathOf } from "../lib/targets.js";

// A name that is not localhost, so that pages get only what plain http on a home network allows.
const SITE = "noughts.test";
const ARGS = [`--host-resolver-rules=MAP ${SITE} ${HOST}, MAP * ~NOTFOUND`, "--no-proxy-server", "--disable-quic"];
// A browser is busy for a while after it starts, which would count against the page.
const START_MS = 1500;

function executable() {
  const path = process.env.CHROMIUM || ["chromium", "chromium-browser", "google-chrome"].map(pathOf).find(Boolean);
  if (!path) throw new Error("Chromium was not found: install it, or set CHROMIUM to its path");
  return path;
}

/**
 * Gives `task` a new visitor's `visit(path, look)`. Each visit starts the browser again, so only what is on disk carries over.
 * `look(page, open)` calls `open` to load the page. The visit gives its result, and the traffic until all is quiet.
 */
export async function withVisitor(server, network, task) {
  const [port, profile] = [await freePort(), mkdtempSync(join(server.dir, "profile-"))];
  const toPort = Number(server.address.split(":")[1]);
  const { traffic, close } = await listenAndRelay({ host: HOST, port, toPort, ...network });

  async function visit(path, look = (_, open) => open()) {
    const browser = await chromium.launchPersistentContext(profile, { executablePath: executable(), args: ARGS });
    try {
      const [page] = browser.pages();
      const errors = [];
      page.on("pageerror", (error) => errors.push(error.message));
      page.on("response", (response) => response.status() >= 400 && errors.push(`${response.status()} for ${response.url()}`));
      await sleep(START_MS);
      Object.assign(traffic, { connections: 0, bytes: 0 });
      const seen = await look(page, async () => {
        await page.goto(`http://${SITE}:${port}${path}`, { waitUntil: "commit" });
      });
      await page.waitForLoadState("networkidle");
      await sleep(2 * network.roundTripMs);
      if (errors.length) throw new Error(`${path}: ${errors[0]}`);
      return { ...seen, ...traffic };
    } finally {
      await browser.close();
    }
  }

  try {
    return await task(visit);
  } finally {
    close();
  }
}
