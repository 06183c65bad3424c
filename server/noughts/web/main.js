// Chooses the page for the address, and ties the client to the browser.

import { practicePage } from "./coach/practice.js";
import { reviewPage } from "./coach/review-page.js";
import { solvePage } from "./coach/solve.js";
import { tellOfFailure } from "./home/banner.js";
import { homePage } from "./home/page.js";
import { watchYourGames } from "./home/your-games.js";
import { finishWaitingRequests } from "./net/requests.js";
import { RoomClient } from "./net/room-client.js";
import { TournamentClient } from "./net/tournament-client.js";
import { addDevice } from "./room/add-device.js";
import { secondClient } from "./room/one-device.js";
import { playFrom, roomPage } from "./room/page.js";
import { PendingRequests } from "./saved/pending.js";
import { Seats, secondToken } from "./saved/seats.js";
import { SavedTournaments } from "./saved/tournaments.js";
import { addPlace } from "./tournament/add-device.js";
import { goToTournament, tournamentPage } from "./tournament/page.js";
import { reportPage } from "./tournament/report.js";
import { confirmName } from "./ui/ask.js";
import { ignoreDoubleTaps } from "./ui/double-taps.js";
import { keepingKey, keptKey, onKey, takeKey } from "./ui/keys.js";
import { wireLanguageSwitch } from "./ui/language-switch.js";
import { wireNotYou } from "./ui/not-you.js";
import { here, network, SCOPE } from "./ui/site.js";
import { prepareSounds } from "./ui/sounds.js";

const pending = new PendingRequests(window, SCOPE);
const client = new RoomClient(network, new Seats(window, SCOPE), pending);
const tournament = new TournamentClient(network, client.seats, new SavedTournaments(window, SCOPE), pending);
client.seats.ownName.confirm = confirmName;
const [[section, code], key] = [here(), takeKey() ?? keptKey()];
/** @type {PlayFrom} */
const play = (start, bot) => playFrom(client, start, bot);

/** @param {string} room */
function openRoom(room) {
  // The link that opens the other seat in a new tab says which seat that tab is for.
  const seat = /^#seat-([01])$/.exec(location.hash);
  if (seat) client.seats.claim({ room, seat: Number(seat[1]) });
  if (key === null) client.open(room);
  roomPage(client);
  if (key !== null) keepingKey(key, () => addDevice(client, room, key));
}

/** @param {string} name */
function openTournament(name) {
  tournamentPage(client, tournament, name);
  if (key !== null) keepingKey(key, () => addPlace(tournament, name, key));
}

/** @param {string} name */
async function openReport(name) {
  await tournament.recover(name);
  reportPage(tournament, name);
  tournament.known.wantsBoards = false;
  if (tournament.saved.get(name)?.host) tournament.open(name);
}

function unsavedKey() {
  const [seat, { ticket: place, standing }] = [client.known.ticket, tournament.known];
  if (here()[0] === "t")
    return place && standing && !tournament.saved.isStored(standing.code) ? place.token : undefined;
  return seat && !client.seats.isStored(seat) ? seat.token : undefined;
}

/** @param {string} name */
const savedToken = (name) => (tournament.saved.get(name) ?? client.seats.seatIn(name))?.token;
pending.importFromTab(window, SCOPE, savedToken);
pending.importFromTab(window, `${SCOPE}second.`, (room) => secondToken(savedToken(room) ?? ""));
finishWaitingRequests(network, pending, tellOfFailure);

ignoreDoubleTaps();
wireLanguageSwitch(unsavedKey);
if (!document.querySelector("main.missing, main.privacy")) {
  prepareSounds();
  if (section === "r") openRoom(code.toUpperCase());
  else if (section === "t" && location.search === "?report") openReport(code.toUpperCase());
  else if (section === "t") openTournament(code.toUpperCase());
  else if (section === "solve") solvePage(client, tournament.saved, play);
  else if (section === "practice") practicePage(client);
  else if (section === "review") reviewPage(client, play);
  else homePage(client, tournament, (made) => goToTournament(client, tournament, made));
} else if (section === "t" && code) {
  const { token, nextToken } = tournament.saved.get(code.toUpperCase()) ?? {};
  for (const each of [token, nextToken]) tournament.saved.hide(code.toUpperCase(), each);
}
watchYourGames(client, tournament);
onKey((opened) => {
  const [[kind, name], { page }] = [here(), document.body.dataset];
  if (kind === "r" && page === "room") keepingKey(opened, () => addDevice(client, name.toUpperCase(), opened));
  if (kind === "t" && page !== "report") keepingKey(opened, () => addPlace(tournament, name.toUpperCase(), opened));
});

const clients = [client, secondClient, tournament];
function hangUp() {
  for (const each of clients) each.close();
}
wireNotYou(client.seats, tournament.saved, hangUp);
addEventListener("pagehide", hangUp);
for (const each of clients) {
  addEventListener("storage", () => each.followSeats());
  addEventListener("online", () => each.checkNow());
  document.addEventListener("visibilitychange", () => each.checkNow());
}
// Coming out of the browser's page cache starts afresh from the address and the saved seats.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
