// The rooms that are not timed. They give way to those that are, so that a burst of work here is not blamed on the server.
import { constants, setPriority } from "node:os";
import { parentPort, workerData } from "node:worker_threads";
import { Rooms } from "./rooms.js";

// On Linux this is the priority of one thread.
setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
const rooms = new Rooms({ address: workerData.address, adapter: await import(`./${workerData.family}.js`) });

parentPort.on("message", async (message) => parentPort.postMessage(message.take ? rooms.take() : await rooms.open(message.rooms)));
parentPort.postMessage("ready");
