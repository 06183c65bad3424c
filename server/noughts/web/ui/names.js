// A player's name on show.
import { element } from "./dom.js";

/**
 * A name is only ever text, so it cannot imitate the badge.
 * @param {{name: string, bot?: string | null, program?: boolean}} player
 */
export function named({ name, bot, program }) {
  const shown = Object.assign(element("bdi", "name"), { textContent: name, translate: false });
  return bot || program
    ? [shown, element("span", "", " ", element("span", "badge", bot ? "bot" : "program"))]
    : [shown];
}
