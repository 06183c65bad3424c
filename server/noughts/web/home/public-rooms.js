// The rooms that anyone may join or watch. With none, the list takes no room.

import { MARKS } from "../net/marks.js";
import { keepFresh, showOutages, withdrawComplaint } from "../ui/controls.js";
import { byId, setLine } from "../ui/dom.js";
import { named } from "../ui/names.js";
import { HAS_STRANGERS, pathOf } from "../ui/site.js";
import { timeControl } from "../ui/words.js";
import { Listing } from "./listing.js";

/** Who is in a room. @param {State} state */
export function playersOf({ players }) {
  const [first, second] = MARKS.flatMap((mark) => players[mark] ?? []);
  return [...named(first), ...(second ? [" v ", ...named(second)] : [])];
}

/** @param {State} state */
const row = (state) => ({
  href: pathOf(state),
  title: playersOf(state),
  detail: state.result ? "Finished" : timeControl(state),
  verb: state.result ? "See" : state.status === "waiting" ? "Play" : "Watch",
});

/** @param {import("../net/room-client.js").RoomClient} client */
export function listPublicRooms(client) {
  const section = byId("lobby");
  const listing = new Listing(section);
  /** @param {State[] | null} rooms Null if the server has not said. */
  function show(rooms) {
    listing.show((rooms ?? []).map(row));
    setLine("no-rooms", !rooms && "They cannot be listed just now.");
    section.hidden = !HAS_STRANGERS || rooms?.length === 0;
    if (rooms) withdrawComplaint("unavailable");
  }
  showOutages(client, () => client.isConnected || show(null));
  keepFresh(async () => {
    if (!HAS_STRANGERS) return false;
    const reply = await client.query({ type: "list_rooms" }, () => section.isConnected).catch(() => null);
    if (section.isConnected) show(reply?.rooms ?? null);
    return section.isConnected;
  });
}
