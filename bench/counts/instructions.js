// The node's instructions for each unit of a load, which hold steady on a machine whose speed does not.
import { count, underCallgrind } from "../lib/callgrind.js";
import { countRounds } from "./rounds.js";

export const setup = { launcher: underCallgrind };

export const run = (server, size) => countRounds(server, count, "instructions", size);
