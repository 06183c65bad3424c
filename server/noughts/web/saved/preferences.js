// The switches that this browser remembers.
import { Records } from "./records.js";

const [KEY, records] = ["noughts.preferences", new Records(window)];
/** Kept here too, for a browser that stores nothing. */
const chosen = { sound: true, hints: false, bot: "easy" };

/** @returns {typeof chosen} */
export const preferences = () => ({ ...chosen, ...records.read(KEY) });

/** @param {Partial<typeof chosen>} changes */
export function prefer(changes) {
  Object.assign(chosen, changes);
  records.write(KEY, { ...preferences(), ...changes });
}
