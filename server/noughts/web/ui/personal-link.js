// "Continue on another device": the button `#continue`, and the section `#personal` in which it reveals a personal link.
import { t } from "../language.js";
import { copyWith } from "./clipboard.js";
import { onClick } from "./controls.js";
import { byId, field, fromTemplate, reveal } from "./dom.js";
import { svg } from "./icons.js";

// In squares. A scanner needs it to find the code.
const BORDER = 4;

/** @param {Element} picture @param {string[]} rows */
function drawQrCode(picture, rows) {
  const size = rows.length + 2 * BORDER;
  const runs = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map((run) => `M${run.index} ${y + 0.5}h${run[0].length}`),
  );
  picture.setAttribute("viewBox", `${-BORDER} ${-BORDER} ${size} ${size}`);
  picture.replaceChildren(svg("path", { d: runs.join("") }));
}

export class PersonalLink {
  /** @type {string | null} */
  #link = null;
  #client;

  /** @param {import("../net/room-client.js").RoomClient} client */
  constructor(client) {
    this.#client = client;
    byId("personal").append(fromTemplate("personal"));
    onClick({
      continue: () => (byId("personal").hidden ? this.#reveal() : this.#hide()),
      "copy-personal": () => copyWith("copy-personal", "personal-link", t("Copy for myself")),
      "hide-personal": () => {
        this.#hide();
        byId("continue").focus();
      },
    });
  }

  /** It is not in the document until it is asked for. @param {string | null} link */
  offer(link) {
    byId("continue").hidden = !link;
    if (link !== this.#link) this.#hide();
    this.#link = link;
  }

  #reveal() {
    const [text, section, picture] = [this.#link ?? "", byId("personal"), byId("personal-qr")];
    const isWanted = () => section.isConnected && field("personal-link").value === text;
    field("personal-link").value = text;
    section.hidden = false;
    byId("continue").setAttribute("aria-expanded", "true");
    reveal("personal");
    // The link serves without its picture.
    this.#client.query({ type: "qr_code", text }, isWanted).then(
      ({ rows }) => isWanted() && drawQrCode(picture, rows),
      () => {},
    );
  }

  #hide() {
    field("personal-link").value = "";
    byId("personal-qr").replaceChildren();
    byId("personal").hidden = true;
    byId("continue").setAttribute("aria-expanded", "false");
  }
}
