// A full list of public rooms, and visitors who ask for it.
import { openLinks } from "./link.js";
import { atRate, inParallel } from "./loops.js";

const LISTED = 50;
const VISITORS = 20;

/** Gives the hosts' seats. */
export const openPublicRooms = ({ adapter, address }) => inParallel(LISTED, 5, () => adapter.create(address, { public: true }));

/** Lists the rooms, and fails unless they are all there. */
export async function checkListing([host]) {
  const { length } = await host.listRooms();
  if (length !== LISTED) throw new Error(`${length} rooms were listed`);
}

/** Gives `task` a function that asks for `count` listings at a steady rate. */
export async function withLobby(server, task) {
  const hosts = await openPublicRooms(server);
  const links = await openLinks([server.address], VISITORS, { skim: true });
  await checkListing(hosts);
  const result = await task((count, perSecond) =>
    atRate(perSecond, links, count, (link) => link.demand({ type: "list_rooms" })),
  );
  await checkListing(hosts);
  for (const link of links) link.drop();
  await Promise.all(hosts.map((host) => host.quit()));
  return result;
}
