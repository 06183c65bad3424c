// The way in, for the host to show. It fills the page before the first round, and afterwards is one press away.
import { t } from "../language.js";
import { copyWith } from "../ui/clipboard.js";
import { onClick } from "../ui/controls.js";
import { byId, dialog, field, setLine, setText, setVisible, setWords, verbatim } from "../ui/dom.js";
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
    // Translators: entry is whether new players can join the tournament. This and "Open entry" are commands.
    setWords(byId("entry"), standing.open ? t("Close entry") : t("Open entry"));
    if (!field("link").value) this.#fill(standing.code);
  }

  /** @param {string} code */
  #fill(code) {
    field("link").value = shared(`/t/${code}`);
    byId("qr").setAttribute("src", qrCode(`/t/${code}`));
    // As someone would copy it from the screen.
    const address = verbatim(field("link").value.replace("https://", ""));
    // Translators: "this" is a QR code.
    setText(byId("address"), t("Scan this, or go to {address}", { address }));
    for (const id of ["code", "small-code"]) setText(byId(id), code);
    if (!IS_LOCAL) return;
    const option = verbatim("--host 0.0.0.0");
    setLine(
      "local-only",
      t(
        "This address works only on this computer. Start the server with {option}, and host from the address that it prints.",
        { option },
      ),
    );
  }
}
