// Draws a tournament's heading, its standings and its podium, for the host, a player or someone who only watches.

import { turnedAway } from "../net/socket.js";
import { withdrawComplaint } from "../ui/controls.js";
import { announce, byId, element, field, keepingFocus, part, setLine, setText } from "../ui/dom.js";
import { setIcon } from "../ui/icons.js";
import { named } from "../ui/lists.js";
import { IS_LOCAL, qrCode, shared } from "../ui/site.js";
import { sentence, timeControl } from "../ui/words.js";

/** @import { TournamentClient } from "../net/tournament-client.js" */

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
/** @type {Record<string, string>} */
const SUFFIXES = { one: "st", two: "nd", few: "rd", other: "th" };

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Standing} standing @param {string} role */
function heading({ status, round, pairings }, role) {
  if (status === "open")
    return (
      { host: "Waiting for players", player: "You are in. Wait for the first round" }[role] ??
      "Waiting for the first round"
    );
  if (status === "finished") return "Final standings";
  if (status !== "playing") return `Round ${round} is over`;
  return `Round ${round}: ${pairings.filter(({ games }) => games < 2).length} of ${counted(pairings.length, "pair")} still playing`;
}

/** @param {Standing} standing @param {Entrant} me */
function ownStanding({ status, round, players, pairings }, me) {
  const missed =
    status === "playing" && !pairings.some((each) => each.players.includes(me.player))
      ? "This round began without you, and you play in the next. "
      : "";
  const among = players.filter(({ left }) => !left);
  const equal = among.some((each) => each !== me && each.rank === me.rank) ? "joint " : "";
  const place =
    round && me.rank
      ? `, ${equal}${me.rank}${SUFFIXES[ORDINALS.select(me.rank)]} of ${among.length} with ${counted(me.points, "point")}`
      : "";
  return [
    element("span", "", "You are ", element("strong", "", ...named(me)), `${place}.`),
    element("small", "", status === "finished" ? "" : `${missed}Keep this page open. Your next game starts by itself.`),
  ];
}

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
        ? [element("span", "", counted(equals.length, "player"))]
        : equals.map((each) => element("span", "", ...named(each)));
    const step = element(
      "li",
      "",
      ...names,
      element("span", "step", element("strong", "", String(rank)), counted(equals[0].points, "point")),
    );
    step.dataset.rank = String(rank);
    return step;
  });
}

/**
 * Rows that have not changed stay, so a button is not replaced under a finger.
 * @param {HTMLElement} list
 * @param {Node[]} rows
 */
function patch(list, rows) {
  for (const [index, each] of rows.entries()) {
    const old = list.childNodes[index];
    if (!old) list.append(each);
    else if (!old.isEqualNode(each)) old.replaceWith(each);
  }
  while (list.childNodes.length > rows.length) list.lastChild?.remove();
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

/** @param {TournamentClient} cup @param {(player: Entrant) => void} onRemove */
export function drawTournament({ known: { standing, ticket }, connection, ended, placeNews }, onRemove) {
  setLine("offline", !ended && outage(connection));
  const role = ticket ? (ticket.host ? "host" : "player") : "watcher";
  const status = ended ?? (standing ? heading(standing, role) : "Connecting…");
  const closed = standing && !standing.open && standing.status !== "finished";
  setLine(
    "place-news",
    placeNews ?? (closed && role === "watcher" ? "The host has closed entry, so you can only watch." : null),
  );
  if (status !== byId("status").textContent) {
    if (role !== "host") announce(sentence(status));
    withdrawComplaint("stale", "game_in_progress", "unavailable");
    byId("standings").scrollTop = 0;
  }
  if (standing?.players.some(({ online }) => online)) withdrawComplaint("not_started");
  setText(byId("status"), status);
  if (!standing) return;
  const [page, players, isOver] = [
    part(document.body, "cup"),
    standing.players.filter(({ left }) => !left),
    standing.status === "finished",
  ];
  const me = players.find(({ player }) => player === ticket?.player);
  document.title = `${standing.title || "Tournament"} · noughts`;
  Object.assign(page.dataset, { role, status: standing.status });
  page.style.setProperty("--players", String(Math.max(1, players.length)));
  setText(
    byId("cup-title"),
    [standing.title, timeControl(standing), closed && "Entry is closed"].filter(Boolean).join(" · "),
  );
  setText(byId("standings-title"), `${standing.round ? "Standings: " : ""}${counted(players.length, "player")}`);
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
    for (const [id, shown] of Object.entries(visible)) byId(id).hidden = !shown;
    if (visible.door) drawDoor(standing.code);
    setText(byId("small-code").children[0], typed("/t/"));
    setText(byId("small-code").children[1], standing.code);
    patch(byId("own"), me ? ownStanding(standing, me) : []);
    patch(byId("podium"), visible.podium ? podium(players) : []);
    patch(
      byId("standings"),
      players.map((each) => row(each, each === me, role === "host" && !isOver ? onRemove : null)),
    );
  });
}
