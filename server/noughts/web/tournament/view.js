// Draws a tournament's heading, its standings and its podium, for the host, a player or someone who only watches.

import { turnedAway } from "../net/socket.js";
import { spokenHeading } from "../room/words.js";
import { withdrawComplaint } from "../ui/controls.js";
import {
  announce,
  byId,
  element,
  field,
  keepingFocus,
  part,
  setLine,
  setRows,
  setText,
  setTitle,
  setVisible,
  verbatim,
} from "../ui/dom.js";
import { setIcon } from "../ui/icons.js";
import { named } from "../ui/names.js";
import { IS_LOCAL, qrCode, shared } from "../ui/site.js";
import { facts, timeControl } from "../ui/words.js";
import * as words from "./words.js";

/** @import { TournamentClient } from "../net/tournament-client.js" */

/** @param {Entrant} player @param {boolean} isMe @param {((player: Entrant) => void) | null} onRemove */
function row(player, isMe, onRemove) {
  const who = element(
    "span",
    "who",
    ...named(player),
    ...(player.online ? [] : [" ", element("small", "", "offline")]),
  );
  const made = element(
    "li",
    isMe ? "you" : player.online ? "" : "away",
    element("span", "rank", String(player.rank)),
    " ",
    who,
    " ",
    element("span", "points", String(player.points)),
  );
  if (onRemove) {
    const button = made.appendChild(element("button", ""));
    Object.assign(button, { type: "button", onclick: () => onRemove(player) });
    button.dataset.player = String(player.player);
    button.setAttribute("aria-label", `Remove ${player.name}`);
    setIcon(button, "no");
  }
  return made;
}

/** Equals stand on one step. @param {Entrant[]} players */
function podium(players) {
  const ranks = [...new Set(players.map(({ rank }) => rank ?? Infinity))].filter((rank) => rank <= 3);
  return ranks.map((rank) => {
    const equals = players.filter((each) => each.rank === rank);
    const names =
      equals.length > 4
        ? [element("span", "", words.players(equals.length))]
        : equals.map((each) => element("span", "", ...named(each)));
    const step = element(
      "li",
      "",
      ...names,
      element("span", "step", element("strong", "", String(rank)), words.points(equals[0].points)),
    );
    step.dataset.rank = String(rank);
    return step;
  });
}

/** As someone would copy it from the screen. @param {string} path */
const typed = (path) => shared(path).replace("https://", "");

/** @param {string} code */
function drawDoor(code) {
  if (field("link").value) return;
  field("link").value = shared(`/t/${code}`);
  byId("qr").setAttribute("src", qrCode(`/t/${code}`));
  setText(byId("address"), typed(`/t/${code}`));
  setText(byId("code"), code);
  byId("local-only").hidden = !IS_LOCAL;
}

/** @param {TournamentClient["connection"]} connection */
export function outage({ isRefused, isConnected, isHealthy }) {
  if (isRefused) return turnedAway().message;
  return isConnected
    ? !isHealthy && "The server cannot save just now. The tournament waits."
    : "Connection lost. Reconnecting…";
}

/** @param {TournamentClient} tournament @param {(player: Entrant) => void} onRemove */
export function drawTournament({ known: { standing, ticket }, connection, ended, placeNews, saved }, onRemove) {
  setLine("offline", !ended && outage(connection));
  const role = ticket ? (ticket.host ? "host" : "player") : "watcher";
  const status = ended ?? (standing ? words.heading(standing, role) : "Connecting…");
  const closed = standing && !standing.open && standing.status !== "finished";
  setLine(
    "place-news",
    placeNews ?? (closed && role === "watcher" ? "The host has closed entry, so you can only watch." : null),
  );
  if (setText(byId("status"), status)) {
    if (role !== "host") announce(spokenHeading(status));
    withdrawComplaint("game_in_progress");
    byId("standings").scrollTop = 0;
  }
  if (standing?.players.some(({ online }) => online)) withdrawComplaint("not_started");
  if (!standing) return;
  const [page, players, isOver] = [
    part(document.body, "tournament"),
    standing.players.filter(({ left }) => !left),
    standing.status === "finished",
  ];
  const me = players.find(({ player }) => player === ticket?.player);
  setTitle(facts(standing.title || "Tournament", "noughts"));
  setLine("unstored", Boolean(ticket) && !saved.isStored(standing.code) && words.notRemembered(role));
  page.dataset.status = standing.status;
  page.classList.toggle("wide", role === "host" || (role === "watcher" && standing.round > 0));
  page.style.setProperty("--players", String(Math.max(1, players.length)));
  setText(
    byId("tournament-title"),
    facts(standing.title && verbatim(standing.title), timeControl(standing), closed && "Entry is closed"),
  );
  setText(byId("standings-title"), facts(standing.round > 0 && "Standings", words.players(players.length)));
  keepingFocus(() => {
    const visible = {
      "enter-form": !ticket && standing.open && !ended,
      door: role === "host" && standing.status === "open",
      "small-code": role === "host" && standing.status !== "open" && standing.open,
      "host-controls": role === "host" && !ended,
      "way-in": standing.open,
      qr: standing.open,
      "finish-early": standing.status === "playing",
      "tie-break":
        isOver &&
        players.some(
          (each, index) => index && each.points === players[index - 1].points && each.rank !== players[index - 1].rank,
        ),
      own: Boolean(me),
      podium: isOver && standing.round > 0,
      wall: role !== "player" && !isOver && standing.round > 0,
      leave: role === "player" && !isOver,
    };
    setVisible(visible);
    if (visible.door) drawDoor(standing.code);
    setText(byId("small-address"), typed("/t/"));
    setText(byId("small-code-text"), standing.code);
    setRows(
      byId("own"),
      me
        ? [element("span", "", words.ownStanding(standing, me)), element("small", "", words.whatNext(standing, me))]
        : [],
    );
    setRows(byId("podium"), visible.podium ? podium(players) : []);
    setRows(
      byId("standings"),
      players.map((each) => row(each, each === me, role === "host" && !isOver ? onRemove : null)),
    );
  });
}
