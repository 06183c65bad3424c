// Questions that belong to no one page, and so stay up if the page changes under them.

import { t } from "../language.js";
import { element, newButton } from "./dom.js";

/** @param {string} question @param {Element} detail @param {string} no @param {HTMLButtonElement} accept @returns {Promise<boolean>} */
function ask(question, detail, no, accept) {
  const refuse = newButton("", "", () => box.close(), no);
  const heading = Object.assign(element("h2", "", question), { id: "question" });
  const form = element("form", "", heading, detail, element("div", "row", refuse, accept));
  const box = element("dialog", "", form);
  box.setAttribute("aria-labelledby", heading.id);
  form.onsubmit = (event) => {
    event.preventDefault();
    box.close("yes");
  };
  document.body.append(box);
  box.showModal();
  return new Promise((resolve) => {
    box.onclose = () => {
      box.remove();
      resolve(box.returnValue === "yes");
    };
  });
}

/** @param {{question: string, detail: string, no: string, yes: string}} words */
export const agrees = ({ question, detail, no, yes }) =>
  ask(question, element("p", "", detail), no, element("button", "danger", yes));

/** Gives the name that strangers are to see, or null. @param {string} name */
export async function confirmName(name) {
  const box = Object.assign(element("input", ""), { value: name, placeholder: t("Anonymous"), autocomplete: "off" });
  box.setAttribute("aria-labelledby", "question");
  const play = Object.assign(element("button", "primary", t("Use this name")), { autofocus: true });
  return (await ask(t("Strangers will see this name"), element("p", "", box), t("Cancel"), play)) ? box.value : null;
}
