// The switch between languages. It loads the page again with `?lang=`, which `boot.js` remembers.

import { LANGUAGE } from "../language.js";
import { messageOf, unreachable } from "../net/socket.js";
import { network } from "./clients.js";
import { byId, field } from "./dom.js";

const PATIENCE_MS = 8000;

/** What the person may have filled in and not yet used, each with the property that holds it. */
const unsentFields = () =>
  [...document.querySelectorAll("#options, #options :is(input, select), #name")].map((each) => ({
    id: each.id,
    property: each.matches("details") ? "open" : each.matches("[type=checkbox]") ? "checked" : "value",
  }));

/** Puts back what was filled in before the switch. Call it once the page is on show. */
export function restoreFields() {
  const { fields, ...rest } = history.state ?? {};
  if (!fields) return;
  history.replaceState(rest, "");
  for (const { id, property } of unsentFields()) {
    if (!(id in fields) || Reflect.get(byId(id), property) === fields[id]) continue;
    Reflect.set(byId(id), property, fields[id]);
    byId(id).dispatchEvent(new Event("input", { bubbles: true }));
  }
}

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
      const fields = unsentFields().map(({ id, property }) => [id, Reflect.get(byId(id), property)]);
      history.replaceState({ ...history.state, fields: Object.fromEntries(fields) }, "", address);
      location.reload();
    } catch (error) {
      select.value = LANGUAGE;
      select.setCustomValidity(messageOf(error));
      select.reportValidity();
    }
  });
}
