// Reporting a stranger to whoever runs the site. The server counts each reporter once, so it is safe to send again.
import { sentences, t } from "../language.js";
import { MARKS } from "../net/marks.js";
import { codeOf, Refused } from "../net/socket.js";
import { attempt, onClick } from "../ui/controls.js";
import { announce, byId, dialog, element, reveal, setLine } from "../ui/dom.js";
import { nameInText } from "../ui/names.js";
import { isUntouched } from "./choices.js";

/** @import { RoomClient } from "../net/room-client.js" */

const REPORTED = t("Your report has been saved for whoever runs this site.");
const [NOT_SAVED, MAYBE_NOT_SAVED] = [t("Your report was not saved."), t("Your report may not have been saved.")];

/** The other people in a public room or a quick match. @param {State} state @param {Mark | null} me */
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

/** @param {RoomClient} client @param {State} shown @param {Player} player */
async function report(client, shown, player) {
  const isWanted = () => isStillThere(shown, client.known.state, player);
  setLine("reported", null);
  if (!isWanted()) throw new Refused("stale", sentences(NOT_SAVED, t("That player has left or changed their name.")));
  try {
    await client.query({ type: "report_player", room: shown.room, seat: player.seat }, isWanted);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    const isInDoubt = ["unreachable", "unavailable"].includes(codeOf(error));
    throw new Refused(error.code, sentences(isInDoubt ? MAYBE_NOT_SAVED : NOT_SAVED, error.message));
  }
  announce(REPORTED);
  if (byId("reported") && setLine("reported", REPORTED)) reveal("reported");
}

/** @param {RoomClient} client */
export function wireReporting(client) {
  /** @param {State} shown @param {Player} player */
  function choice(shown, player) {
    // Translators: a button that reports a stranger to whoever runs the site.
    const words = t("Report {name}", { name: nameInText(player.name) });
    const button = element("button", "danger", element("span", "", words));
    button.onclick = () => {
      dialog("reporting").close();
      attempt(byId("report-player"), () => report(client, shown, player));
    };
    return button;
  }

  onClick({
    "report-player"() {
      const { state, mark } = client.known;
      if (!state) return;
      const choices = reportable(state, mark).map((player) => choice(state, player));
      byId("report-choices").replaceChildren(byId("report-nobody"), ...choices);
      dialog("reporting").showModal();
    },
  });
}
