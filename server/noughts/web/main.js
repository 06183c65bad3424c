// Chooses the page for the address, and ties the client to the browser.
import { Client } from "./client.js";
import { homePage } from "./home.js";
import { practicePage } from "./practice.js";
import { reportPage } from "./report.js";
import { reviewPage } from "./review-page.js";
import { roomPage } from "./room.js";
import { SavedTournaments } from "./saved-tournaments.js";
import { Seats } from "./seats.js";
import { here, network, SCOPE } from "./site.js";
import { solvePage } from "./solve.js";
import { prepareSounds } from "./sounds.js";
import { ignoreStrayTaps } from "./taps.js";
import { tournamentPage } from "./tournament.js";
import { TournamentClient } from "./tournament-client.js";
import { watchYourGames } from "./your-games.js";

const client = new Client(network, new Seats(window, SCOPE));
const cup = new TournamentClient(network, client.seats, new SavedTournaments(window, SCOPE));
const [section, code] = here();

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
  else if (section === "t" && location.search === "?report") reportPage(cup, code.toUpperCase());
  else if (section === "t") tournamentPage(client, cup, code.toUpperCase());
  else if (section === "solve") solvePage(client, cup.saved);
  else if (section === "practice") practicePage(client);
  else if (section === "review") reviewPage(client);
  else homePage(client, cup);
}
watchYourGames(client, cup.saved);

for (const each of [client, cup]) {
  addEventListener("storage", () => each.followSeats());
  addEventListener("online", () => each.checkNow());
  document.addEventListener("visibilitychange", () => each.checkNow());
  addEventListener("pagehide", () => each.close());
}
// Coming out of the browser's page cache starts afresh from the address and the saved seats.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
