// A connection's life, as one table. It is the Python client's, whose `phases.py` explains each name, except that a
// page never gives up: the person can see it trying.

/** @typedef {"outside" | "entering" | "inside" | "switching" | "reconnecting"} Phase */
/** @typedef {"enter" | "joined" | "works" | "struggles" | "dropped" | "out"} PhaseEvent */

/**
 * An event that a phase does not list changes nothing.
 * @type {Record<Phase, Partial<Record<PhaseEvent, Phase>>>}
 */
export const TRANSITIONS = {
  outside: { enter: "entering" },
  entering: { joined: "inside", out: "outside" },
  inside: { struggles: "switching", dropped: "reconnecting", out: "outside" },
  switching: { joined: "inside", works: "inside", dropped: "reconnecting", out: "outside" },
  reconnecting: { joined: "inside", works: "inside", struggles: "switching", out: "outside" },
};
