// The personal link of a host or a player. A host's screen may be a projector, so theirs comes only after a warning.
//
// A browser may clear its storage, as Safari does after a week. So a host who has no spare link is asked to take one.
import { t } from "../language.js";
import { tournament } from "../ui/clients.js";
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

/** Wires the dialog, and gives the function that draws it. */
export function wireSpareLink() {
  const [{ known }, box] = [tournament, dialog("spare-link")];
  const place = () => tournament.saved.get(known.standing?.code ?? "");
  const needsLink = () => Boolean(place()?.host && !place()?.hasSpareLink);
  const personal = wirePersonalLink(() => {
    if (needsLink()) tournament.saved.update(known.standing?.code ?? "", { hasSpareLink: true });
    draw();
  });
  const forAPlayer = byId("personal-warning").textContent ?? "";

  function open() {
    setText("personal-warning", known.role === "host" ? FOR_A_HOST : forAPlayer);
    showText("replaced", null);
    box.showModal();
    draw();
  }

  function draw() {
    const { standing, ticket, role } = known;
    const [isHost, isNeeded] = [role === "host", needsLink()];
    if (isNeeded && !hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
    hasAskedToPersist ||= isNeeded;
    if (!ticket) box.close();
    setVisible({
      spare: isHost,
      "about-spare": isNeeded,
      "why-spare": isNeeded,
      "other-device": role === "player",
      "off-the-projector": isHost && !isNeeded,
      // A link that was never shown needs no replacing. But the button stays until its own request is answered.
      "replace-link": isHost && (!isNeeded || place()?.nextToken),
    });
    byId("spare").classList.toggle("quiet", !isNeeded);
    byId("continue").classList.toggle("primary", isNeeded);
    // A link that was on show has been spent or replaced.
    if (isNeeded) personal.hide();
    personal.offer(`/t/${standing?.code}`, box.open ? ticket?.token : "");
  }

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
  box.addEventListener("close", () => box.isConnected && draw());
  window.onbeforeunload = (event) => {
    if (!needsLink()) return;
    event.preventDefault();
    // The browser asks in its own words. One who stays then sees why.
    if (box.isConnected && !box.open) open();
  };
  return draw;
}
