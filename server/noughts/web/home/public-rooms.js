// The rooms that anyone may join or watch. With none, the list takes no room.

import { t, tc } from "../language.js";
import { MARKS } from "../net/marks.js";
import { keepFresh, showOutages, withdrawComplaint } from "../ui/controls.js";
import { around, byId, setLine } from "../ui/dom.js";
import { named } from "../ui/names.js";
import { HAS_STRANGERS, pathOf } from "../ui/site.js";
import { timeControl } from "../ui/words.js";
import { Listing } from "./listing.js";

/** Who is in a room. @param {State} state */
export function playersOf({ players }) {
  const [first, second] = MARKS.flatMap((mark) => players[mark] ?? []);
  // Translators: two players' names. "v" is "versus".
  return second ? around(t("{first} v {second}"), { first: named(first), second: named(second) }) : named(first);
}

/** @param {State} state */
function verb({ result, status }) {
  // Translators: a link to a public room whose game is over.
  if (result) return t("See");
  return status === "waiting" ? tc("take the free seat in a room", "Play") : tc("a game in progress", "Watch");
}

/** @param {State} state */
const row = (state) => ({
  href: pathOf(state),
  title: () => playersOf(state),
  detail: state.result ? tc("game", "Finished") : timeControl(state),
  verb: verb(state),
});

/** @param {import("../net/room-client.js").RoomClient} client */
export function listPublicRooms(client) {
  const section = byId("lobby");
  const listing = new Listing(section);
  /** @param {State[] | null} rooms Null if the server has not said. */
  function show(rooms) {
    listing.show((rooms ?? []).map(row));
    // Translators: under the heading "Public rooms".
    setLine("no-rooms", !rooms && t("Couldn't load the list just now."));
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
