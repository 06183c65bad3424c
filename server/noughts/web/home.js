// The front page: ways to start a game, and rooms to go to.
import { attempt, byId, element, onClick, showPage } from "./dom.js";
import { startRoom } from "./room.js";
import { claim, recentSeats, savedName, saveName } from "./seats.js";
import { names, timeControl } from "./words.js";

const REFRESH_MS = 5000;

function roomItem(room, text, verb) {
  const link = element("a", "", element("span", "", text), element("strong", "", verb));
  link.href = `/r/${room}`;
  return element("li", "", link);
}

function listYourGames() {
  const items = recentSeats().slice(0, 6).map((seat) => {
    const item = roomItem(seat.room, `${seat.title} · ${seat.room}`, "Return");
    item.addEventListener("click", () => claim(seat));
    return item;
  });
  byId("yours").hidden = items.length === 0;
  byId("your-games").replaceChildren(...items);
}

async function listPublicRooms(link, list) {
  const { rooms } = await link.query({ type: "list_rooms" });
  if (!list.isConnected) return;
  const items = rooms.map((state) =>
    roomItem(state.room, `${names(state)} · ${timeControl(state)}`, state.status === "waiting" ? "Play" : "Watch"),
  );
  const focused = list.contains(document.activeElement) && document.activeElement.href;
  byId("no-rooms").hidden = items.length > 0;
  if (items.length === list.children.length && items.every((item, index) => item.isEqualNode(list.children[index]))) return;
  list.replaceChildren(...items);
  if (focused) ([...list.querySelectorAll("a")].find(({ href }) => href === focused) ?? byId("code")).focus();
}

function options() {
  const [initial, increment] = byId("clock").value.split("+").map(Number);
  return { type: "create", mark: byId("mark").value, clock: initial ? { initial, increment } : null, public: byId("public").checked };
}

export function homePage(link) {
  showPage("home", "noughts");
  byId("name").value = savedName();
  byId("name").addEventListener("input", () => saveName(byId("name").value));
  onClick({
    friend: () => startRoom(link, options()),
    easy: () => startRoom(link, { ...options(), bot: "easy" }),
    perfect: () => startRoom(link, { ...options(), bot: "perfect" }),
    quick: () => startRoom(link, { type: "quick_match" }),
  });
  byId("by-code").addEventListener("submit", attempt(async () => {
    // A whole link may have been pasted.
    const code = byId("code").value.replace(/^.*\/r\//, "").replace(/[?#].*|[^a-z0-9]/gi, "").toUpperCase();
    // A wrong code is refused here, where it can be put right.
    await link.query({ type: "watch", room: code });
    location.assign(`/r/${code}`);
  }));
  listYourGames();

  const list = byId("public-rooms");
  const refresh = () => {
    if (!list.isConnected) return;
    if (!document.hidden) listPublicRooms(link, list).catch(() => {});
    setTimeout(refresh, REFRESH_MS);
  };
  refresh();
}
