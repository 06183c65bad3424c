// An admin erases one name from a store full of rooms.
import { CONNECTING } from "../lib/game.js";
import { Link } from "../lib/link.js";
import { inParallel } from "../lib/loops.js";
import { probed } from "../lib/probe.js";

const TOKEN = "only-for-this-benchmark";
const NAME = "Pest";
const ONE_ROOM_IN = 1000;

export const setup = { logToFile: true, launcher: () => ["env", `NOUGHTS_ADMIN_TOKEN=${TOKEN}`] };

async function openRoom(address, index) {
  const link = new Link(address);
  await link.demand({ type: "create", bot: "easy", name: index % ONE_ROOM_IN ? `Player ${index}` : NAME });
  link.drop();
}

export const fill = (server, rooms) => inParallel(rooms, CONNECTING, (index) => openRoom(server.address, index));

export async function run(server, { rooms }) {
  await fill(server, rooms);
  const admin = new Link(server.address);
  return probed(server, async () => {
    const startedAt = performance.now();
    let [cursor, searched, erased] = [0, 0, 0];
    do {
      const page = await admin.demand({ type: "admin_erase", admin_token: TOKEN, name: NAME, cursor });
      [cursor, searched, erased] = [page.cursor, searched + page.searched, erased + page.found.length];
    } while (cursor);
    const expected = Math.ceil(rooms / ONE_ROOM_IN);
    if (erased !== expected) throw new Error(`the name was in ${expected} rooms, but was erased from ${erased}`);
    return { searched, erased, seconds: (performance.now() - startedAt) / 1000 };
  });
}
