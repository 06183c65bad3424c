// The way in, for the host to show. It fills the page before the first round, and afterwards is one press away.
import { copyWith } from "../ui/clipboard.js";
import { onClick } from "../ui/controls.js";
import { byId, dialog, field, setText, setVisible, setWords } from "../ui/dom.js";
import { IS_LOCAL, qrCode, shared } from "../ui/site.js";

export class Door {
  #known;

  /** @param {import("../net/tournament-client.js").TournamentClient} tournament */
  constructor(tournament) {
    this.#known = tournament.known;
    onClick({
      "show-door": () => dialog("large-door").showModal(),
      "copy-link": () => copyWith("copy-link", "link"),
      entry: () => tournament.act("set_entry", { open: !this.#known.standing?.open }),
    });
  }

  draw() {
    const { standing, role } = this.#known;
    if (!standing) return;
    const [isShown, isLobby] = [role === "host" && standing.status !== "finished", standing.status === "open"];
    setVisible({ door: isShown, "show-door": isShown && !isLobby, "is-closed": !standing.open });
    if (!isShown) return dialog("large-door").close();
    const holder = isLobby ? byId("lobby-door") : dialog("large-door");
    if (!holder.contains(byId("door"))) holder.prepend(byId("door"));
    setWords(byId("entry"), standing.open ? "Close entry" : "Open entry");
    if (!field("link").value) this.#fill(standing.code);
  }

  /** @param {string} code */
  #fill(code) {
    field("link").value = shared(`/t/${code}`);
    byId("qr").setAttribute("src", qrCode(`/t/${code}`));
    // As someone would copy it from the screen.
    setText(byId("address"), field("link").value.replace("https://", ""));
    for (const id of ["code", "small-code"]) setText(byId(id), code);
    byId("local-only").hidden = !IS_LOCAL;
  }
}
