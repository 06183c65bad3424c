// Draws a tournament: its heading, its notices, a player's own card, and the parts that each kind of reader gets.

import { sentences, t, tn } from "../language.js";
import { turnedAway } from "../net/socket.js";
import { spokenHeading } from "../room/words.js";
import { tournament } from "../ui/clients.js";
import { withdrawComplaint } from "../ui/controls.js";
import { announce, byId, part, setText, setTitle, setVisible, showText, verbatim } from "../ui/dom.js";
import { facts, nameInText, timeControl } from "../ui/words.js";
import { drawHostControls } from "./host-controls.js";
import { drawStandings, ordinal } from "./standings.js";

/** The notice of a fault in the connection, if there is one. */
export function outage() {
  const [{ isRefused, isConnected, isHealthy }, { isWaiting }] = [tournament.connection, tournament];
  if (isRefused) return turnedAway().message;
  if (isConnected) return !isHealthy && t("The server cannot save just now. The tournament waits.");
  return sentences(t("Connection lost. Reconnecting…"), isWaiting && t("Still trying to send that."));
}

/** @param {Standing} standing @param {string} role */
function heading({ status, round, pairings }, role) {
  if (status === "open" && role === "host") return t("Waiting for players");
  if (status === "open")
    return role === "player" ? t("You are in. Wait for the first round") : t("Waiting for the first round");
  if (status === "finished") return t("Final standings");
  if (status !== "playing") return t("Round {round} is over", { round });
  const [playing, all] = [pairings.filter(({ games }) => games < 2).length, pairings.length];
  return tn(
    "Round {round}: {playing} of {count} pair still playing",
    "Round {round}: {playing} of {count} pairs still playing",
    all,
    { round, playing },
  );
}

/** @param {Standing} standing @param {Entrant} me */
function ownStanding(standing, me) {
  const [name, field] = [nameInText(me.name), standing.players.filter(({ left }) => !left)];
  if (!me.rank || !field.some((each) => each.points)) return t("You are {name}.", { name });
  const blanks = { name, place: ordinal(me.rank), players: field.length };
  if (field.some((each) => each !== me && each.rank === me.rank))
    // Translators: "joint" means that someone else has the same place.
    return tn(
      "You are {name}, joint {place} of {players} with {count} point.",
      "You are {name}, joint {place} of {players} with {count} points.",
      me.points,
      blanks,
    );
  // Translators: as in "You are Ann, 2nd of 12 with 1.5 points."
  return tn(
    "You are {name}, {place} of {players} with {count} point.",
    "You are {name}, {place} of {players} with {count} points.",
    me.points,
    blanks,
  );
}

/** @param {Standing} standing @param {Pairing | undefined} own */
function whatNext({ status, untimed }, own) {
  if (status === "finished") return "";
  if (status === "playing" && !own)
    return t("This round began without you. Keep this page open: the host can add you.");
  return sentences(
    t("Keep this page open and your screen on. Your next game starts by itself."),
    !untimed && t("If your screen locks on your turn, you can lose, even with time on your clock."),
  );
}

/** @param {Standing} standing */
function drawOwnCard(standing) {
  const { me, pairing } = tournament.known;
  byId("own").hidden = !me;
  if (!me) return;
  const own = ownStanding(standing, me);
  const missed = t(
    "You missed your two games of round {round}. Neither of you moved, so nobody got a point. When the page says “Your turn”, tap a square.",
    { round: standing.round },
  );
  // While others play, a place changes too often to be read out.
  if (setText("own-standing", own) && standing.status !== "playing") announce(own);
  if (showText("missed", pairing?.unplayed && missed) && pairing?.unplayed) announce(missed);
  showText("what-next", whatNext(standing, pairing));
}

export function drawTournament() {
  const { known, ended, placeNotice, saved } = tournament;
  const { standing, ticket, role } = known;
  showText("offline", !ended && outage());
  const status = ended ?? (standing ? heading(standing, role) : t("Connecting…"));
  const closed = standing && !standing.open && standing.status !== "finished";
  const cannotJoin =
    closed &&
    role === "watcher" &&
    sentences(
      t("The host has closed entry, so you can only watch."),
      t("Did you join in another browser or app? Open this link there, and choose “Continue on another device”."),
    );
  showText("place-notice", !ended && (placeNotice ?? cannotJoin));
  if (setText("status", status)) {
    if (role !== "host" || ended) announce(spokenHeading(status));
    withdrawComplaint("game_in_progress");
    byId("standings").scrollTop = 0;
  }
  setVisible({ "to-front": ended, side: standing });
  if (!standing) return;
  if (standing.players.some(({ online }) => online)) withdrawComplaint("not_started");
  const [page, isOver] = [part(document.body, "tournament"), standing.status === "finished"];
  setTitle(facts(standing.title ? verbatim(standing.title) : t("Tournament"), "noughts"));
  const unstored =
    role === "host"
      ? t("This browser will not remember that you are the host, so keep this page open.")
      : t("This browser will not remember your place, so keep this page open.");
  showText("unstored", ticket && !saved.isStored(standing.code) && unstored);
  page.dataset.status = standing.status;
  page.classList.toggle("wide", role === "host" || (role === "watcher" && standing.round > 0));
  const time = timeControl(standing.untimed ? null : standing.time_control);
  setText("tournament-title", facts(standing.title && verbatim(standing.title), time, closed && t("Entry is closed")));
  setVisible({
    "enter-form": !ticket && standing.open && !ended,
    "about-nicknames": standing.nicknames,
    "projector-view": role !== "player" && !isOver && standing.round > 0,
    leave: role === "player" && !isOver,
  });
  drawOwnCard(standing);
  drawStandings(standing);
  drawHostControls(standing);
}
