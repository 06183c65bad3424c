// A player's name on show.
import { element } from "./dom.js";

/**
 * A name is only ever text, so it cannot imitate the badge.
 * @param {{name: string, bot?: string | null, program?: boolean}} player
 */
export function named({ name, bot, program }) {
  // The number that tells two namesakes apart must show when the name is cut short.
  const parts = name
    .split(/(?= \(\d+\)$)/)
    .map((textContent, index) =>
      Object.assign(element("bdi", index ? "namesake" : "name"), { textContent, translate: false }),
    );
  return bot || program
    ? [...parts, element("span", "", " ", element("span", "badge", bot ? "bot" : "program"))]
    : parts;
}
