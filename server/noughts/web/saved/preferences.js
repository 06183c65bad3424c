// The switches that this browser remembers.
import { Records } from "./records.js";

const [KEY, records] = ["noughts.preferences", new Records(window)];
const DEFAULTS = { sound: true, hints: false, bot: "easy", reactions: true, secondName: "" };

/** @returns {typeof DEFAULTS} */
export const preferences = () => ({ ...DEFAULTS, ...records.read(KEY) });

/** @param {Partial<typeof DEFAULTS>} changes */
export const prefer = (changes) => records.write(KEY, { ...preferences(), ...changes });
