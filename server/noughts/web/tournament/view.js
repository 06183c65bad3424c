// Draws a tournament's heading, its notices and a player's own card, and says which parts each kind of reader gets.

import { sentences, t } from "../language.js";
import { turnedAway } from "../net/socket.js";
import { spokenHeading } from "../room/words.js";
import { withdrawComplaint } from "../ui/controls.js";
import { announce, byId, part, setText, setTitle, setVisible, showText, verbatim } from "../ui/dom.js";
import { facts, timeControl } from "../ui/words.js";
import * as words from "./words.js";

/** @import { TournamentClient } from "../net/tournament-client.js" */

/** @param {TournamentClient} tournament */
export function outage({ connection: { isRefused, isConnected, isHealthy }, isWaiting }) {
  if (isRefused) return turnedAway().message;
  if (isConnected) return !isHealthy && t("The server cannot save just now. The tournament waits.");
  return sentences(t("Connection lost. Reconnecting…"), isWaiting && t("Still trying to send that."));
}

/** @param {Standing} standing @param {TournamentClient["known"]} known */
function drawOwnCard(standing, { me, pairing }) {
  byId("own").hidden = !me;
  if (!me) return;
  const [own, missed] = [words.ownStanding(standing, me), Boolean(pairing?.unplayed) && words.unplayed(standing.round)];
  // While others play, a place changes too often to be read out.
  if (setText("own-standing", own) && standing.status !== "playing") announce(own);
  if (showText("missed", missed) && missed) announce(missed);
  showText("what-next", words.whatNext(standing, pairing));
}

/** @param {TournamentClient} tournament */
export function drawTournament(tournament) {
  const { known, ended, placeNotice, saved } = tournament;
  const { standing, ticket, role } = known;
  showText("offline", !ended && outage(tournament));
  const status = ended ?? (standing ? words.heading(standing, role) : t("Connecting…"));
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
  showText("unstored", Boolean(ticket) && !saved.isStored(standing.code) && words.notRemembered(role));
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
  drawOwnCard(standing, known);
}
