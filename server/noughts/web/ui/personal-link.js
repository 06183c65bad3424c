// "Continue on another device": the button `#continue`, and the section `#personal` that shows a one-use link.
import { t } from "../language.js";
import { copyWith } from "./clipboard.js";
import { onClick } from "./controls.js";
import { byId, every, field, fromTemplate, reveal } from "./dom.js";
import { svg } from "./icons.js";
import { shared } from "./site.js";

// The QR code's margin, in squares. A scanner needs it to find the code.
const BORDER = 4;
const CHECK_EVERY_MS = 2000;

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
  /** The path of the room or the tournament, and the token for which a link would stand. */
  #path = "";
  #token = "";
  #client;
  #onShown;

  /** @param {import("../net/room-client.js").RoomClient} client */
  constructor(client, onShown = () => {}) {
    this.#client = client;
    this.#onShown = onShown;
    byId("personal").append(fromTemplate("personal"));
    onClick({
      continue: () => (byId("personal").hidden ? this.#reveal() : this.hide()),
      "copy-personal": () => copyWith("copy-personal", "personal-link", t("Copy for myself")),
      "hide-personal": () => {
        this.hide();
        byId("continue").focus();
      },
    });
    every(CHECK_EVERY_MS, () => this.#hideIfUsed().catch(() => {}));
  }

  /** Nobody must copy a link that another device has spent. */
  async #hideIfUsed() {
    const link = field("personal-link");
    const [shown, room] = [link.value, this.#path.split("/").at(-1) ?? ""];
    if (!shown) return;
    const until = performance.now() + CHECK_EVERY_MS;
    const asked = [{ room, token: shown.split("#key=")[1] }];
    const { seats, places } = await this.#client.query(
      { type: "list_seats", seats: asked },
      () => performance.now() < until,
    );
    if (!seats[0] && !places[0] && link.isConnected && link.value === shown) this.hide();
  }

  /** With no token, there is none to offer. A link is made only when it is asked for. @param {string} path */
  offer(path, token = "") {
    byId("continue").hidden = !token;
    if (path !== this.#path || token !== this.#token) this.hide();
    [this.#path, this.#token] = [path, token];
  }

  async #reveal() {
    const [path, token, section, picture] = [this.#path, this.#token, byId("personal"), byId("personal-qr")];
    const isOffered = () => section.isConnected && this.#path === path && this.#token === token;
    const { key } = await this.#client.query({ type: "create_link", code: path.split("/").at(-1), token });
    if (!isOffered()) return;
    const text = `${shared(path)}#key=${key}`;
    const isWanted = () => isOffered() && field("personal-link").value === text;
    field("personal-link").value = text;
    section.hidden = false;
    byId("continue").setAttribute("aria-expanded", "true");
    this.#onShown();
    reveal("personal");
    // The link serves without its picture.
    this.#client.query({ type: "qr_code", text }, isWanted).then(
      ({ rows }) => isWanted() && drawQrCode(picture, rows),
      () => {},
    );
  }

  hide() {
    field("personal-link").value = "";
    byId("personal-qr").replaceChildren();
    byId("personal").hidden = true;
    byId("continue").setAttribute("aria-expanded", "false");
  }
}
