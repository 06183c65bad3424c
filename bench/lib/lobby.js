// A full list of public rooms.
import { inParallel } from "./loops.js";

const LISTED = 50;

/** Gives the hosts' seats. */
export const openPublicRooms = ({ adapter, address }) => inParallel(LISTED, 5, () => adapter.create(address, { public: true }));

/** Lists the rooms, and fails unless they are all there. */
export async function checkListing([host]) {
  const { length } = await host.listRooms();
  if (length !== LISTED) throw new Error(`${length} rooms were listed`);
}
