// The room's controls that send a request: offers, new terms, names, reports and the ways out.

import { sentences, t } from "../language.js";
import { MARKS, OTHER } from "../net/notation.js";
import { codeOf, Refused } from "../net/socket.js";
import { client } from "../ui/clients.js";
import { attempt, confirmThen, onClick, onSubmit, withdrawComplaint } from "../ui/controls.js";
import { announce, byId, dialog, element, field, listen, newButton, reveal, showText } from "../ui/dom.js";
import { nameInText, shownName, timeControl } from "../ui/words.js";
import { anotherTry, isUntouched } from "./choices.js";
import { FIRST_NAME } from "./one-device.js";
import { NAMELESS } from "./words.js";

/** @import { OneDevice } from "./one-device.js" */

const LIVELY = { clock: { initial: 15, increment: 1 }, sharp: true };

/** The clock that a select names, as in "60+2". @param {string} id */
export function clockIn(id) {
  const [initial, increment] = field(id).value.split("+").map(Number);
  return initial ? { initial, increment } : null;
}

/** Whether the suggested terms would be any livelier than the room's. @param {State} state */
export const couldBeLivelier = ({ sharp, time_control: clock }) =>
  !sharp || !clock || clock.initial > LIVELY.clock.initial;

/** Opens "Mix it up" on the terms of the offer that stands, or else on the room's. @param {State} state */
function openMixing(state) {
  const { clock, sharp } = state.rematch_terms ?? { clock: state.time_control, sharp: state.sharp };
  const select = field("next-clock");
  const value = clock ? `${clock.initial}+${clock.increment}` : "";
  select.value = value;
  // A terminal can open a room with any clock.
  if (select.value !== value) select.append(new Option(timeControl(clock), value, false, true));
  field("next-sharp").checked = Boolean(sharp);
  dialog("mixing").showModal();
}

const REPORTED = t("Your report has been saved for whoever runs this site.");
const [NOT_SAVED, MAYBE_NOT_SAVED] = [t("Your report was not saved."), t("Your report may not have been saved.")];

/** The other people in a public room or a quick match. @param {State} state @param {Me} me */
export const reportable = (state, me) =>
  MARKS.flatMap((mark) => {
    const player = state.players[mark];
    return (state.public || state.quick) && mark !== me && player && !player.bot ? [player] : [];
  });

/** @param {State} shown @param {State | null} now @param {Player} player */
function isStillThere(shown, now, { seat, name }) {
  const isSame = MARKS.some((mark) => now?.players[mark]?.seat === seat && now.players[mark].name === name);
  return shown.room === now?.room && (!isUntouched(shown) || isSame);
}

/**
 * Reports a player. The server counts each reporter once, so it is safe to repeat.
 * @param {State} shown @param {Player} player
 */
async function report(shown, player) {
  const isWanted = () => isStillThere(shown, client.known.state, player);
  showText("reported", null);
  if (!isWanted()) throw new Refused("stale", sentences(NOT_SAVED, t("That player has left or changed their name.")));
  try {
    await client.query({ type: "report_player", room: shown.room, seat: player.seat }, isWanted);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    const isInDoubt = ["unreachable", "unavailable"].includes(codeOf(error));
    throw new Refused(error.code, sentences(isInDoubt ? MAYBE_NOT_SAVED : NOT_SAVED, error.message));
  }
  announce(REPORTED);
  if (byId("reported") && showText("reported", REPORTED)) reveal("reported");
}

function openReporting() {
  const { state, mark } = client.known;
  if (!state) return;
  const choices = reportable(state, mark).map((player) => {
    const choose = () => {
      dialog("reporting").close();
      attempt(byId("report-player"), () => report(state, player));
    };
    // Translators: a button that reports a stranger to whoever runs the site.
    return newButton("danger", "", choose, element("span", "", t("Report {name}", { name: nameInText(player.name) })));
  });
  byId("report-choices").replaceChildren(byId("report-nobody"), ...choices);
  dialog("reporting").showModal();
}

const TIME_TO_READ_MS = 1000;

/** Gives a check that an offer's terms have been on show. Accept appears where Rematch was, and can change under a finger. */
function watchTerms() {
  let [terms, since] = ["null", -Infinity];
  listen(client, "change", () => {
    const { state } = client.known;
    // An offer's terms are remembered while it is gone, as its maker may drop out and come back with others.
    const latest = state?.result && !state.rematch_offer ? terms : JSON.stringify(state?.rematch_terms ?? null);
    if (latest !== terms) [terms, since] = [latest, state?.result ? performance.now() : -Infinity];
  });
  return () => performance.now() - since > TIME_TO_READ_MS;
}

/** @param {OneDevice} device @param {PlayFrom} playFrom */
export function wireRequests(device, playFrom) {
  const [{ known }, wereTermsRead] = [client, watchTerms()];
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
    claim: () => confirmThen("claim", () => client.act("claim")),
    rematch() {
      const again = anotherTry(known.state, known.mark);
      return again ? playFrom(...again) : rematch();
    },
    mix: () => known.state && openMixing(known.state),
    "liven-up": () => rematch(LIVELY),
    "report-player": openReporting,
    resign: () => confirmThen("resign", () => device.act("resign")),
    leave: () => (known.seek ? leave() : confirmThen("leave", leave)),
  });
  onSubmit("mix-form", async () => {
    await rematch({ clock: clockIn("next-clock"), sharp: field("next-sharp").checked });
    dialog("mixing").close();
  });
  wireNames(device);
  for (const id of ["renaming", "mixing"])
    dialog(id).addEventListener("close", () => dialog(id).contains(byId("problem")) && withdrawComplaint());
}

/** @param {OneDevice} device */
function wireNames(device) {
  /** @param {string} name */
  function note(name) {
    const { state } = client.known;
    const shownTo = state?.public || state?.quick ? "strangers" : "friends";
    client.seats.ownName.note(name, device.isOn ? "one_device" : shownTo);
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
