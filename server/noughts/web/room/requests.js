// The room's controls that only send a request.

import { anotherTry } from "../coach/try-again.js";
import { OTHER } from "../net/marks.js";
import { confirming, onClick, onSubmit, withdrawComplaint } from "../ui/controls.js";
import { byId, dialog, field, wireDialogs } from "../ui/dom.js";
import { shownName } from "../ui/names.js";
import { FIRST_NAME } from "./one-device.js";
import { wireReporting } from "./reporting.js";
import { wireTerms } from "./terms.js";

/** @import { RoomClient } from "../net/room-client.js" */
/** @import { OneDevice } from "./one-device.js" */

/** @param {RoomClient} client @param {OneDevice} device @param {PlayFrom} playFrom */
export function wireRequests(client, device, playFrom) {
  const { known } = client;
  /** @param {Terms | null} [terms] */
  const rematch = (terms) => device.act("rematch", terms ? { terms } : {});
  const leave = () => device.leave().then(() => location.assign("."));
  onClick({
    accept: () => (known.state?.draw_offer ? device.act("accept_draw") : rematch(known.state?.rematch_terms)),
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
      const names =
        device.isOn && mark ? [mark, OTHER[mark]].map((each) => shownName(state?.players[each]?.name ?? "")) : [];
      field("new-name").value = names[0] ?? client.seats.ownName.text;
      field("second-name").value = names[1] ?? "";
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
