// The switch between languages. It loads the page again with `?lang=`, which `boot.js` remembers.
import { LANGUAGE } from "../language.js";
import { messageOf, unreachable } from "../net/socket.js";
import { field } from "./dom.js";
import { network } from "./site.js";

const PATIENCE_MS = 8000;

/** @param {() => Promise<string | null>} unsavedKey Gives one to a seat or a place which a reload would lose. */
export function wireLanguageSwitch(unsavedKey) {
  const select = field("language");
  select.value = LANGUAGE;
  select.addEventListener("blur", () => select.setCustomValidity(""));
  select.addEventListener("change", async () => {
    const chosen = select.value;
    try {
      // With no server, the browser's error page would take the place of one that is waiting to reconnect.
      if (!(await network.answers(AbortSignal.timeout(PATIENCE_MS)))) throw unreachable();
      const [key, address] = [await unsavedKey(), new URL(location.href)];
      address.search += `${address.search && "&"}lang=${chosen}`;
      if (key) address.hash = `key=${key}`;
      history.replaceState(history.state, "", address);
      location.reload();
    } catch (error) {
      select.value = LANGUAGE;
      select.setCustomValidity(messageOf(error));
      select.reportValidity();
    }
  });
}
