// The invitation: a link to copy, share or scan.
import { announce, byId, copyFrom, onClick, setText } from "./dom.js";

const COPIED_FOR_MS = 2000;

export async function copyWith(buttonId, inputId) {
  const button = byId(buttonId);
  await copyFrom(byId(inputId));
  button.dataset.words ??= button.textContent;
  setText(button, "Copied");
  announce("Copied.");
  setTimeout(() => setText(button, button.dataset.words), COPIED_FOR_MS);
}

async function share() {
  // The share sheet exists only on https, so elsewhere offer the ways that a plain link can reach.
  if (navigator.share) return navigator.share({ title: "Play noughts with me", url: byId("link").value }).catch(() => {});
  byId("share-by").hidden = false;
  byId("by-text").focus();
}

export function prepareInvitation() {
  onClick({ "copy-link": () => copyWith("copy-link", "link"), share });
  byId("local-only").hidden = !["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
}

export function showInvitation(code) {
  const link = `${location.origin}/r/${code}`;
  if (byId("link").value === link) return;
  const message = encodeURIComponent(`Play noughts with me: ${link}`);
  byId("link").value = link;
  byId("by-text").href = `sms:?&body=${message}`;
  byId("by-mail").href = `mailto:?subject=noughts&body=${message}`;
  byId("qr").src = `/r/${code}/qr.svg?${location.protocol.slice(0, -1)}`;
  setText(byId("code"), code);
}
