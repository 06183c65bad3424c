// A question that belongs to no one page, and so stays up if the page changes under it.
import { element } from "./dom.js";

/** @param {{question: string, detail: string, no: string, yes: string}} words @returns {Promise<boolean>} */
export function agrees({ question, detail, no, yes }) {
  const [refuse, accept] = [element("button", "", no), element("button", "danger", yes)];
  const heading = Object.assign(element("h2", "", question), { id: "question" });
  const box = element("dialog", "", heading, element("p", "", detail), element("div", "row", refuse, accept));
  box.setAttribute("aria-labelledby", heading.id);
  refuse.onclick = () => box.close();
  accept.onclick = () => box.close("yes");
  document.body.append(box);
  box.showModal();
  return new Promise((resolve) => {
    box.onclose = () => {
      box.remove();
      resolve(box.returnValue === "yes");
    };
  });
}
