// The personal link of a host or a player. A host's screen may be a projector, so theirs comes only after a warning.
//
// A browser may clear its storage, as Safari does after a week. So a host who has no spare link is asked to take one.

import { t } from "../language.js";
import { onClick } from "../ui/controls.js";
import { announce, byId, dialog, setText, setVisible, showText } from "../ui/dom.js";
import { wirePersonalLink } from "../ui/personal-link.js";

const FOR_A_HOST = t(
  "Whoever has this link can run the tournament and read its report. Keep it on your phone, or somewhere private.",
);
const REPLACED = t("The old link no longer works. Show the new one, and keep that.");

/** Opens the host's dialog. @param {string | null} why */
export function offerSpareLink(why = null) {
  byId("spare").click();
  showText("replaced", why);
  announce(why);
}

let hasAskedToPersist = false;

export class SpareLink {
  #known;
  #saved;
  #personal;

  /**
   * @param {import("../net/tournament-client.js").TournamentClient} tournament
   */
  constructor(tournament) {
    this.#known = tournament.known;
    this.#saved = tournament.saved;
    this.#personal = wirePersonalLink(() => {
      if (this.#isNeeded) this.#saved.update(this.#known.standing?.code ?? "", { hasSpareLink: true });
      this.draw();
    });
    const forAPlayer = byId("personal-warning").textContent ?? "";
    const open = () => {
      setText("personal-warning", this.#known.role === "host" ? FOR_A_HOST : forAPlayer);
      showText("replaced", null);
      dialog("spare-link").showModal();
      this.draw();
    };
    onClick({
      spare: open,
      "other-device"() {
        open();
        byId("continue").click();
      },
      async "replace-link"() {
        showText("replaced", null);
        await tournament.replaceHostKey();
        showText("replaced", REPLACED);
        announce(REPLACED);
        byId("continue")?.focus();
      },
    });
    const box = dialog("spare-link");
    box.addEventListener("close", () => box.isConnected && this.draw());
    window.onbeforeunload = (event) => {
      if (!this.#isNeeded) return;
      event.preventDefault();
      // The browser asks in its own words. One who stays then sees why.
      if (box.isConnected && !box.open) open();
    };
  }

  get #isNeeded() {
    const saved = this.#saved.get(this.#known.standing?.code ?? "");
    return Boolean(saved?.host && !saved.hasSpareLink);
  }

  draw() {
    const { standing, ticket, role } = this.#known;
    const [isHost, isNeeded] = [role === "host", this.#isNeeded];
    if (isNeeded && !hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
    hasAskedToPersist ||= isNeeded;
    if (!ticket) dialog("spare-link").close();
    setVisible({
      spare: isHost,
      "about-spare": isNeeded,
      "why-spare": isNeeded,
      "other-device": role === "player",
      "off-the-projector": isHost && !isNeeded,
      // A link that was never shown needs no replacing. But the button stays until its own request is answered.
      "replace-link": isHost && (!isNeeded || this.#saved.get(standing?.code ?? "")?.nextToken),
    });
    byId("spare").classList.toggle("quiet", !isNeeded);
    byId("continue").classList.toggle("primary", isNeeded);
    // A link that was on show has been spent or replaced.
    if (isNeeded) this.#personal.hide();
    this.#personal.offer(`/t/${standing?.code}`, dialog("spare-link").open ? ticket?.token : "");
  }
}
