// The document's clients. Its pages come and go, and all share these.

import { LANGUAGE } from "../language.js";
import { RoomClient } from "../net/room-client.js";
import { TournamentClient } from "../net/tournament-client.js";
import { PendingRequests } from "../saved/pending.js";
import { Seats } from "../saved/seats.js";
import { SavedTournaments } from "../saved/tournaments.js";
import { at, SCOPE } from "./site.js";

/** @type {Network} */
export const network = {
  dial() {
    const first = window.firstSocket;
    delete window.firstSocket;
    if (first && first.readyState <= WebSocket.OPEN) return first;
    return new WebSocket(at(`/ws?lang=${LANGUAGE}`).replace("http", "ws"));
  },
  answers: (signal) =>
    fetch(at("/"), { method: "HEAD", cache: "no-store", signal }).then(
      ({ ok }) => ok,
      () => false,
    ),
};

export const pending = new PendingRequests(window, SCOPE);
export const client = new RoomClient(network, new Seats(window, SCOPE), pending);
export const tournament = new TournamentClient(network, client.seats, new SavedTournaments(window, SCOPE), pending);
