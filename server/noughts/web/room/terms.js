// "Mix it up": a rematch on another clock, or from sharp starts.
import { onClick, onSubmit } from "../ui/controls.js";
import { dialog, field } from "../ui/dom.js";
import { timeControl } from "../ui/words.js";

const LIVELY = { clock: { initial: 15, increment: 1 }, sharp: true };

/** The clock that a select names, as in "60+2". @param {string} id */
export function clockIn(id) {
  const [initial, increment] = field(id).value.split("+").map(Number);
  return initial ? { initial, increment } : null;
}

/** Whether the suggested terms would be any livelier than the room's. @param {State} state */
export const couldBeLivelier = ({ sharp, time_control: clock }) =>
  !sharp || !clock || clock.initial > LIVELY.clock.initial;

/** It starts from the offer that stands, or else from the room as it is. @param {State} state */
function openOn(state) {
  const { clock, sharp } = state.rematch_terms ?? { clock: state.time_control, sharp: state.sharp };
  const select = field("next-clock");
  const value = clock ? `${clock.initial}+${clock.increment}` : "";
  select.value = value;
  // A terminal can open a room with any clock.
  if (select.value !== value) select.append(new Option(timeControl({ time_control: clock }), value, false, true));
  field("next-sharp").checked = Boolean(sharp);
  dialog("mixing").showModal();
}

/** @param {import("../net/known-room.js").KnownRoom} known @param {(terms: Terms) => Promise<void>} offer */
export function wireTerms(known, offer) {
  onClick({ mix: () => known.state && openOn(known.state), "liven-up": () => offer(LIVELY) });
  onSubmit("mix-form", async () => {
    await offer({ clock: clockIn("next-clock"), sharp: field("next-sharp").checked });
    dialog("mixing").close();
  });
}
