// Chooses the page for the address, and ties the client to the browser.

import { practicePage } from "./coach/practice.js";
import { reviewPage } from "./coach/review.js";
import { solvePage } from "./coach/solve.js";
import { homePage } from "./home/page.js";
import { showFailure, watchYourGames } from "./home/your-games.js";
import { finishWaitingRequests } from "./net/requests.js";
import { openSavedLink } from "./open-link.js";
import { secondClient } from "./room/one-device.js";
import { goToRoom, playFrom, roomPage } from "./room/page.js";
import { secondToken } from "./saved/seats.js";
import { goToTournament, tournamentPage } from "./tournament/page.js";
import { reportPage } from "./tournament/report.js";
import { confirmName } from "./ui/ask.js";
import { client, network, pending, tournament } from "./ui/clients.js";
import { ignoreDoubleTaps } from "./ui/controls.js";
import { byId } from "./ui/dom.js";
import { restoreFields, wireLanguageSwitch } from "./ui/language-switch.js";
import { wireNotYou } from "./ui/not-you.js";
import { here, SCOPE, takeKey } from "./ui/site.js";
import { prepareSounds } from "./ui/sounds.js";

client.seats.ownName.confirm = confirmName;
saveKey(takeKey());
const [section, code] = here();

/** Saves a link's key, which has left the address, until the server has answered. @param {string | null} key */
function saveKey(key) {
  if (key !== null && here()[1]) client.seats.saveLink(here()[1], key);
}

function openRoom() {
  // The link that opens the other seat in a new tab says which seat that tab is for.
  const seat = /^#seat-([01])$/.exec(location.hash);
  if (seat) client.seats.useInThisTab({ room: code, seat: Number(seat[1]) });
  // One who brings a link must not be offered the free seat meanwhile.
  if (client.seats.seatIn(code) || !client.seats.links().some((link) => link.code === code)) client.open(code);
  roomPage();
  openSavedLink();
}

function openTournament() {
  tournamentPage(code);
  openSavedLink();
}

async function openReport() {
  await tournament.recover(code);
  reportPage(code);
  tournament.known.wantsBoards = false;
  if (tournament.saved.get(code)?.host) tournament.open(code);
}

/** Turns the front page into the tournament or the room that it has entered. @param {string | null} key A pasted link's. */
function goTo(key = null) {
  const { standing } = tournament.known;
  if (standing) goToTournament(standing.code);
  else goToRoom();
  saveKey(key);
  openSavedLink();
}

/** A one-use key to the seat or the place that a reload would lose, in a browser that stores nothing. */
async function keyToUnsavedPlace() {
  const [[section, code], seat, place] = [here(), client.known.ticket, tournament.known.ticket];
  const unsaved =
    section === "t" ? !tournament.saved.isStored(code) && place : seat && !client.seats.isStored(seat) && seat;
  return unsaved ? (await client.query({ type: "create_link", code, token: unsaved.token })).key : null;
}

/** @param {string} name */
const savedToken = (name) => (tournament.saved.get(name) ?? client.seats.seatIn(name))?.token;
pending.importFromTab(window, SCOPE, savedToken);
pending.importFromTab(window, `${SCOPE}second.`, (room) => secondToken(savedToken(room) ?? ""));
finishWaitingRequests(network, pending, showFailure);

ignoreDoubleTaps();
wireLanguageSwitch(keyToUnsavedPlace);
if (!document.querySelector("main.missing, main.privacy")) {
  prepareSounds();
  if (section === "r") openRoom();
  else if (section === "t" && location.search === "?report") openReport();
  else if (section === "t") openTournament();
  else if (section === "solve") solvePage(playFrom);
  else if (section === "practice") practicePage();
  else if (section === "review") reviewPage(playFrom);
  else homePage(goTo);
} else if (section === "t" && code) {
  const { token, nextToken } = tournament.saved.get(code) ?? {};
  for (const each of [token, nextToken]) tournament.saved.hide(code, each);
}
restoreFields();
watchYourGames();
// A browser does not load a page again for a personal link to the one that is open.
addEventListener("hashchange", () => {
  const key = takeKey();
  saveKey(key);
  if (key !== null && byId("status") && document.body.dataset.page !== "report") openSavedLink();
});

const clients = [client, secondClient, tournament];
function hangUp() {
  for (const each of clients) each.close();
}
wireNotYou(hangUp);
addEventListener("pagehide", hangUp);
for (const each of clients) {
  addEventListener("storage", () => each.followSeats());
  addEventListener("online", () => each.connection.checkNow());
  document.addEventListener("visibilitychange", () => each.connection.checkNow());
}
// Coming out of the browser's page cache starts afresh from the address and the saved seats.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
