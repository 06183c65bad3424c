// The invitation: a link to copy, share or scan.

import { copyWith } from "../ui/clipboard.js";
import { onClick } from "../ui/controls.js";
import { byId, field, setText } from "../ui/dom.js";
import { IS_LOCAL, qrCode, shared } from "../ui/site.js";

async function share() {
  // The share sheet exists only on https, so elsewhere offer the ways that a plain link can reach.
  if (navigator.share)
    return navigator.share({ title: "Play noughts with me", url: field("link").value }).catch(() => {});
  byId("share-by").hidden = false;
  byId("by-text").focus();
}

export function prepareInvitation() {
  onClick({ "copy-link": () => copyWith("copy-link", "link"), share });
  byId("local-only").hidden = !IS_LOCAL;
}

/** @param {string} code @param {number} freeSeat */
export function showInvitation(code, freeSeat) {
  const link = shared(`/r/${code}`);
  if (field("link").value === link) return;
  const message = encodeURIComponent(`Play noughts with me: ${link}`);
  field("link").value = link;
  byId("by-text").setAttribute("href", `sms:?&body=${message}`);
  byId("by-mail").setAttribute("href", `mailto:?subject=noughts&body=${message}`);
  byId("other-seat").setAttribute("href", `r/${code}#seat-${freeSeat}`);
  byId("qr").setAttribute("src", qrCode(`/r/${code}`));
  setText(byId("code"), code);
}
