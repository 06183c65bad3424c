// "Continue on another device": the button `#continue`, and the section `#personal` that shows a one-use link.

import { t } from "../language.js";
import { client } from "./clients.js";
import { onClick, wireCopying } from "./controls.js";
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

export function wirePersonalLink(onShown = () => {}) {
  const section = byId("personal");
  section.append(fromTemplate("personal"));
  const [link, picture] = [field("personal-link"), byId("personal-qr")];
  /** The path of the room or the tournament, and the token for which a link would stand. */
  let offered = { path: "", token: "" };
  const code = () => offered.path.split("/").at(-1) ?? "";

  async function show() {
    const { path, token } = offered;
    const isOffered = () => section.isConnected && offered.path === path && offered.token === token;
    const { key } = await client.query({ type: "create_link", code: code(), token });
    if (!isOffered()) return;
    const text = `${shared(path)}#key=${key}`;
    const isWanted = () => isOffered() && link.value === text;
    link.value = text;
    section.hidden = false;
    byId("continue").setAttribute("aria-expanded", "true");
    onShown();
    reveal("personal");
    // The link serves without its picture.
    const qr = client.query({ type: "qr_code", text }, isWanted).catch(() => null);
    qr.then((reply) => reply && isWanted() && drawQrCode(picture, reply.rows));
  }

  function hide() {
    link.value = "";
    picture.replaceChildren();
    section.hidden = true;
    byId("continue").setAttribute("aria-expanded", "false");
  }

  /** Hides a link that another device has spent, which nobody must copy. */
  async function hideIfUsed() {
    const shown = link.value;
    if (!shown) return;
    const key = { room: code(), token: shown.split("#key=")[1] };
    const { seats, places } = await client.connection.listSeats([key], CHECK_EVERY_MS);
    if (!seats[0] && !places[0] && link.isConnected && link.value === shown) hide();
  }

  /** Offers a link for this token, if there is one. It is made only when it is asked for. @param {string} path */
  function offer(path, token = "") {
    byId("continue").hidden = !token;
    if (path !== offered.path || token !== offered.token) hide();
    offered = { path, token };
  }

  onClick({
    continue: () => (section.hidden ? show() : hide()),
    "hide-personal"() {
      hide();
      byId("continue").focus();
    },
  });
  wireCopying("copy-personal", "personal-link", t("Copy for myself"));
  every(CHECK_EVERY_MS, () => hideIfUsed().catch(() => {}));
  return { offer, hide };
}
