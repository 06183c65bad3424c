// A button that copies the text of a box.
import { t } from "../language.js";
import { announce, byId, field, setWords } from "./dom.js";

const COPIED_FOR_MS = 2000;

/** @param {string} buttonId @param {string} inputId */
export async function copyWith(buttonId, inputId, words = t("Copy link")) {
  const button = byId(buttonId);
  await copyFrom(field(inputId));
  setWords(button, t("Copied"));
  announce(t("Copied."));
  setTimeout(() => setWords(button, words), COPIED_FOR_MS);
}

/**
 * The clipboard API exists only on https and localhost, so a home network needs the old command.
 * @param {HTMLInputElement} input
 */
async function copyFrom(input) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  try {
    await navigator.clipboard.writeText(input.value);
  } catch {
    input.select();
    if (!document.execCommand("copy")) throw new Error(t("The text is selected: copy it from there."));
    focused.focus();
  }
}
