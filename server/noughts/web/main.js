// Chooses the page for the address, and ties the client to the browser.
import { Client } from "./client.js";
import { homePage } from "./home.js";
import { practicePage } from "./practice.js";
import { reviewPage } from "./review-page.js";
import { roomPage } from "./room.js";
import { Seats } from "./seats.js";
import { solvePage } from "./solve.js";
import { prepareSounds } from "./sounds.js";
import { ignoreStrayTaps } from "./taps.js";
import { watchYourGames } from "./your-games.js";

/** @type {import("./socket.js").Network} */
const network = {
  dial: () => new WebSocket(`${location.origin.replace("http", "ws")}/ws`),
  answers: (signal) => fetch("/", { method: "HEAD", cache: "no-store", signal }).then(({ ok }) => ok, () => false),
};
const client = new Client(network, new Seats(window));
const [, section, code] = location.pathname.split("/");

/** @param {string} room */
function openRoom(room) {
  // The link that opens the other seat in a new tab says which seat that tab is for.
  const seat = /^#seat-([01])$/.exec(location.hash);
  if (seat) client.seats.claim({ room, seat: Number(seat[1]) });
  client.open(room);
  roomPage(client);
}

ignoreStrayTaps();
if (!document.querySelector("main.missing")) {
  prepareSounds();
  if (section === "r") openRoom(code.toUpperCase());
  else ({ solve: solvePage, practice: practicePage, review: reviewPage }[section] ?? homePage)(client);
}
document.querySelector(`nav a[href="/${section}"]`)?.setAttribute("aria-current", "page");
watchYourGames(client);

addEventListener("storage", () => client.followSeats());
addEventListener("online", () => client.checkNow());
document.addEventListener("visibilitychange", () => client.checkNow());
// Going back, or coming out of the browser's page cache, starts afresh from the address and the saved seats.
addEventListener("popstate", () => location.reload());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
addEventListener("pagehide", () => client.close());
