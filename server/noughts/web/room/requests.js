// The room's controls that only send a request.

import { anotherTry } from "../coach/try-again.js";
import { t } from "../language.js";
import { OTHER } from "../net/marks.js";
import { confirming, onClick, onSubmit, withdrawComplaint } from "../ui/controls.js";
import { byId, dialog, field, listen, wireDialogs } from "../ui/dom.js";
import { shownName } from "../ui/names.js";
import { FIRST_NAME } from "./one-device.js";
import { wireReporting } from "./reporting.js";
import { wireTerms } from "./terms.js";
import { NAMELESS } from "./words.js";

/** @import { RoomClient } from "../net/room-client.js" */
/** @import { OneDevice } from "./one-device.js" */

const TIME_TO_READ_MS = 1000;

/**
 * Accept appears where Rematch was, and its terms can change under a finger. Gives a check that they have been on show.
 * @param {RoomClient} client
 */
function watchTerms(client) {
  let [terms, since] = ["null", -Infinity];
  listen(client, "change", () => {
    const { state } = client.known;
    // An offer's terms are remembered while it is gone, as its maker may drop out and come back with others.
    const latest = state?.result && !state.rematch_offer ? terms : JSON.stringify(state?.rematch_terms ?? null);
    if (latest !== terms) [terms, since] = [latest, state?.result ? performance.now() : -Infinity];
  });
  return () => performance.now() - since > TIME_TO_READ_MS;
}

/** @param {RoomClient} client @param {OneDevice} device @param {PlayFrom} playFrom */
export function wireRequests(client, device, playFrom) {
  const [{ known }, wereTermsRead] = [client, watchTerms(client)];
  /** @param {Terms | null} [terms] */
  const rematch = (terms) => device.act("rematch", terms ? { terms } : {});
  const leave = () => device.leave().then(() => location.assign("."));
  onClick({
    accept() {
      if (known.state?.draw_offer) return device.act("accept_draw");
      if (!wereTermsRead()) throw new Error(t("The offer has just changed. Read it, then accept if you like it."));
      return rematch(known.state?.rematch_terms);
    },
    decline: () => device.act(known.state?.draw_offer ? "decline_draw" : "decline_rematch"),
    "add-easy": () => client.act("add_bot", { level: "easy" }),
    "add-perfect": () => client.act("add_bot", { level: "perfect" }),
    draw: () => device.act("offer_draw"),
    claim: () => dialog("confirm-claim").showModal(),
    "really-claim": confirming("claim", () => client.act("claim")),
    rematch() {
      const again = anotherTry(known.state, known.mark);
      return again ? playFrom(...again) : rematch();
    },
    resign: () => dialog("confirm-resign").showModal(),
    "really-resign": confirming("resign", () => device.act("resign")),
    leave: () => (known.seek ? leave() : dialog("confirm-leave").showModal()),
    "really-leave": confirming("leave", leave),
  });
  wireTerms(known, rematch);
  wireNames(client, device);
  wireReporting(client);
  wireDialogs();
  for (const id of ["renaming", "mixing"])
    dialog(id).addEventListener("close", () => dialog(id).contains(byId("problem")) && withdrawComplaint());
}

/** @param {RoomClient} client @param {OneDevice} device */
function wireNames(client, device) {
  /** @param {string} name */
  function note(name) {
    const { state } = client.known;
    client.seats.ownName.note(
      name,
      device.isOn ? "one_device" : state?.public || state?.quick ? "strangers" : "friends",
    );
  }
  onClick({
    rename() {
      const { state, mark } = client.known;
      if (!state || !mark) return;
      const [own, other] = [mark, OTHER[mark]].map((each) => state.players[each]?.name ?? "");
      field("new-name").value = device.isOn ? shownName(own) : own === NAMELESS ? "" : own;
      field("second-name").value = device.isOn ? shownName(other) : "";
      dialog("renaming").showModal();
    },
  });
  onSubmit("rename-form", async () => {
    const name = field("new-name").value;
    await client.act("rename", { name: device.isOn ? name.trim() || FIRST_NAME : name });
    note(name);
    if (device.isOn) await device.renameSecond(field("second-name").value);
    dialog("renaming").close();
  });
  field("name").value = client.seats.ownName.text;
  onSubmit("join-form", async () => {
    await client.join(field("name").value);
    note(field("name").value);
  });
}
