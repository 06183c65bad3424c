// The personal link of a host or a player. A host's screen may be a projector, so theirs comes only after a warning.
import { t } from "../language.js";
import { onClick } from "../ui/controls.js";
import { announce, byId, dialog, setLine, setText, setVisible } from "../ui/dom.js";
import { personalLink } from "../ui/keys.js";
import { PersonalLink } from "../ui/personal-link.js";

const FOR_A_HOST = t(
  "Whoever has this link can run the tournament and read its report. Keep it on your phone, or somewhere private.",
);
const REPLACED = t("The old link no longer works. Show the new one, and keep that.");

export class SpareLink {
  #known;
  #personal;

  /**
   * @param {import("../net/tournament-client.js").TournamentClient} tournament
   * @param {import("../net/room-client.js").RoomClient} client
   */
  constructor(tournament, client) {
    this.#known = tournament.known;
    this.#personal = new PersonalLink(client);
    const forAPlayer = byId("personal-warning").textContent ?? "";
    const open = () => {
      setText(byId("personal-warning"), this.#known.role === "host" ? FOR_A_HOST : forAPlayer);
      setLine("replaced", null);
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
        setLine("replaced", null);
        await tournament.replaceHostKey();
        setLine("replaced", REPLACED);
        announce(REPLACED);
      },
    });
    const box = dialog("spare-link");
    box.addEventListener("close", () => box.isConnected && this.draw());
  }

  draw() {
    const { standing, ticket, role } = this.#known;
    const [isHost, isNew] = [role === "host", standing?.status === "open"];
    if (!ticket) dialog("spare-link").close();
    setVisible({
      spare: isHost,
      "about-spare": isHost && isNew,
      "other-device": role === "player",
      "off-the-projector": isHost,
      "replace-link": isHost,
    });
    byId("spare").classList.toggle("quiet", !isNew);
    const isOpen = dialog("spare-link").open && standing && ticket;
    this.#personal.offer(isOpen ? personalLink(`/t/${standing.code}`, ticket.token) : null);
  }
}
