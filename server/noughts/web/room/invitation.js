// The invitation: a link to copy, share or scan.

import { t } from "../language.js";
import { onClick, wireCopying } from "../ui/controls.js";
import { byId, field, setText, showText, verbatim } from "../ui/dom.js";
import { IS_LOCAL, qrCode, shared } from "../ui/site.js";

async function share() {
  try {
    // Translators: "noughts" is the name of this site, and stays as it is.
    await navigator.share({ title: t("Play noughts with me"), url: field("link").value });
  } catch {
    // The share sheet exists only on https. A browser may also refuse it, or it may lack the person's app.
    byId("share-by").hidden = false;
    byId("by-text").focus();
  }
}

export function wireInvitation() {
  onClick({ share });
  wireCopying("copy-link", "link");
  const warning = t(
    "This link works only on this computer. For other devices, start the server with {option} and open the address that it prints.",
    { option: verbatim("--host 0.0.0.0") },
  );
  showText("local-only", IS_LOCAL && warning);
}

/** @param {string} code @param {number} freeSeat */
export function showInvitation(code, freeSeat) {
  const link = shared(`/r/${code}`);
  if (field("link").value === link) return;
  const message = encodeURIComponent(t("Play noughts with me: {link}", { link }));
  field("link").value = link;
  byId("by-text").setAttribute("href", `sms:?&body=${message}`);
  byId("by-mail").setAttribute("href", `mailto:?subject=noughts&body=${message}`);
  byId("other-seat").setAttribute("href", `r/${code}#seat-${freeSeat}`);
  byId("qr").setAttribute("src", qrCode(`/r/${code}`));
  setText("code", code);
}
