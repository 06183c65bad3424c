// A connection's life, as one table. It is the Python client's, whose `phases.py` explains each name, except that a
// page never gives up: the person can see it trying.

/** @typedef {"outside" | "entering" | "inside" | "switching" | "reconnecting" | "seeking"} Phase */
/** @typedef {"enter" | "joined" | "works" | "struggles" | "dropped" | "seek_again" | "out"} PhaseEvent */

const IN_A_ROOM = /** @type {const} */ ({ seek_again: "seeking", out: "outside" });

/**
 * An event with no entry changes nothing.
 * @type {Record<Phase, Partial<Record<PhaseEvent, Phase>>>}
 */
export const TRANSITIONS = {
  outside: { enter: "entering" },
  entering: { joined: "inside", out: "outside" },
  inside: { struggles: "switching", dropped: "reconnecting", ...IN_A_ROOM },
  switching: { joined: "inside", works: "inside", dropped: "reconnecting", ...IN_A_ROOM },
  reconnecting: { joined: "inside", works: "inside", struggles: "switching", ...IN_A_ROOM },
  seeking: { joined: "inside", out: "outside" },
};
