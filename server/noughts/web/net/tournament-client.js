// All that a page asks of a tournament, on a connection of its own beside the room's. It touches no document.

import { t } from "../language.js";
import { isShownAs } from "../saved/name.js";
import { newToken } from "../saved/seats.js";
import { isUnanswered } from "../saved/tournaments.js";
import { Connection, GIVE_UP_AFTER_MS, withConnection } from "./connection.js";
import { KnownRoom } from "./known-room.js";
import { KnownTournament } from "./known-tournament.js";
import { tournamentRequests } from "./requests.js";
import { codeOf, messageOf, Refused } from "./socket.js";

/** @type {Record<string, string>} */
const PLACE_LOST = {
  removed: t("You are no longer in this tournament."),
  bad_token: t("You are no longer in this tournament."),
  left: t("You have left this tournament."),
};
const KEY_REPLACED = t("The host's link has been replaced, so this browser is no longer the host.");
const GONE = ["expired", "unknown_tournament"];
const REMOVED = ["removed", "bad_token"];
const GIVING_UP = ["leave_tournament", "delete_tournament"];

export class TournamentClient extends EventTarget {
  known = new KnownTournament();
  /** The heading for a tournament that is gone. @type {string | null} */
  ended = null;
  /** Why this tab has lost its place, until it has one again. @type {string | null} */
  placeNotice = null;
  saved;
  connection;
  #requests;
  #network;
  #seats;
  #code = "";
  /** The token with which this tab last asked to be let in. @type {string | undefined} */
  #token;
  /** The hidden tokens that this page has tried. */
  #tried = new Set();

  /**
   * @param {Network} network @param {Seats} seats
   * @param {import("../saved/tournaments.js").SavedTournaments} saved @param {PendingRequests} pending
   */
  constructor(network, seats, saved, pending) {
    super();
    this.#network = network;
    this.#seats = seats;
    this.saved = saved;
    this.connection = new Connection(network, this.known, {
      changed: () => this.#changed(),
      putOut: (why) => this.#putOut(why),
    });
    this.#requests = tournamentRequests(this.connection, this.known, pending);
  }

  /** Whether a request is still to be answered. */
  get isWaiting() {
    return this.#requests.waiting().length > 0;
  }

  /** Whether what is on show is what the server has, and a request would go out at once. */
  get isLive() {
    return this.connection.phase === "inside" && this.connection.isHealthy;
  }

  /** Has the page draw afresh. A listener's exception never reaches the client. */
  publish() {
    this.dispatchEvent(new Event("change"));
  }

  close() {
    this.#requests.handOver();
    this.connection.close();
  }

  /** @param {{title: string, clock: State["time_control"], nicknames: boolean}} options */
  async create({ clock, ...options }) {
    const now = new Date();
    const request = this.#seats.begin({
      type: "create_tournament",
      // The host's own day, which may not be the server's.
      date: new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10),
      ...options,
      ...(clock ? { clock } : { untimed: true }),
    });
    await this.connection.enter(request, GIVE_UP_AFTER_MS);
    this.#seats.answered(request);
  }

  /** Watches the tournament that the server finds in this text. @param {string} invitation */
  find(invitation) {
    return this.connection.enter({ type: "watch_tournament", tournament: invitation }, GIVE_UP_AFTER_MS);
  }

  /** Returns to this browser's place if it has one, and else only looks on. @param {string} code */
  open(code) {
    this.#code = code;
    this.recover(code).then((isBack) => isBack && this.followSeats());
    return this.#enter().catch((refusal) => this.#putOut(refusal));
  }

  /**
   * Tries the hidden keys to a tournament in which this browser has no other place. Says whether one has come back.
   * @param {string} code
   */
  async recover(code) {
    const hidden = this.saved.hidden().filter((each) => each.code === code && !this.#tried.has(each.token));
    if (!hidden.length || this.saved.get(code)) return false;
    for (const { token } of hidden) this.#tried.add(token);
    const seats = hidden.map(({ token }) => ({ room: code, token }));
    const reply = await this.connection.listSeats(seats).catch(() => null);
    const place = hidden.find((_, index) => reply?.places[index]);
    if (place) this.saved.unhide(place);
    return Boolean(place);
  }

  /**
   * Takes a place. The token is saved first, so a lost answer, a reload or a second tab leads to the same one.
   * @param {string} name
   */
  async join(name) {
    const saved = this.saved.get(this.#code);
    const ownName = name === this.#seats.ownName.text ? name : undefined;
    if (!saved || isUnanswered(saved))
      this.saved.update(this.#code, { token: saved?.token ?? newToken(), name, ownName });
    try {
      await this.#enter();
    } catch (error) {
      if (codeOf(error) === "name_refused") this.#seats.ownName.forget(name);
      // A token that was plainly refused a place has never been a key.
      const wasNeverIn = isUnanswered(this.saved.get(this.#code)) && !GONE.includes(codeOf(error));
      this.#letGo(wasNeverIn);
      this.open(this.#code);
      throw error;
    }
  }

  /** Takes up the place that another tab has saved. */
  followSeats() {
    const token = this.saved.get(this.#code)?.token;
    if (token && (token !== this.#token || (this.ended && this.#tried.delete(token)))) this.open(this.#code);
    else this.publish();
  }

  /**
   * Sends one of the host's requests, or `leave_tournament`, and resolves once it has happened.
   * @param {import("./tournament-changes.js").TournamentRequest} type
   */
  async act(type, fields = {}) {
    const { standing, ticket } = this.known;
    if (!standing) throw new Refused("not_in_room", t("You are not in a tournament."));
    const done = this.#requests.add({ type, ...fields }, standing, ticket?.token);
    this.publish();
    await done;
  }

  /** Replaces the host's token. Both are saved first, as after a lost reply either may be the one that works. */
  replaceHostKey() {
    const token = this.saved.get(this.#code)?.nextToken ?? newToken();
    this.saved.update(this.#code, { nextToken: token, hasSpareLink: false });
    return this.act("new_host_key", { token });
  }

  /**
   * Spends a link's key, and takes its place instead of any that this browser has. A refusal costs this tab nothing.
   * @param {SavedLink} link
   */
  spend({ code, key, nonce }) {
    const known = new KnownTournament();
    return withConnection(this.#network, known, async (connection) => {
      await connection.enter({ type: "enter_tournament", tournament: code, token: key, nonce });
      if (!known.ticket) return;
      const [{ token, host }, old] = [known.ticket, this.saved.get(code)?.token];
      if (old !== token) this.saved.forget(code, old);
      // A link with the real token in it is never spent.
      this.saved.update(code, { token, host, hasSpareLink: token === key });
      await this.open(code);
    });
  }

  /** The finished games of one of its rooms. @param {string} room */
  gamesIn(room) {
    return withConnection(this.#network, new KnownRoom(), async (connection) => {
      await connection.enter({ type: "watch", room }, GIVE_UP_AFTER_MS);
      return (await connection.query({ type: "list_games" })).games;
    });
  }

  #enter() {
    const saved = this.saved.get(this.#code);
    this.#token = saved?.token;
    return this.connection.enter({
      ...this.known.requestToReturn(this.#code, saved ?? null),
      name: saved?.name ?? undefined,
    });
  }

  #changed() {
    if (this.connection.phase === "inside") this.#savePlace();
    this.publish();
  }

  #savePlace() {
    const { standing, ticket } = this.known;
    if (!standing || !ticket) return;
    const { token, host } = ticket;
    const saved = this.saved.get(standing.code);
    [this.#token, this.placeNotice, this.ended] = [token, null, null];
    // Another tab has a newer token, which this one is about to follow.
    if (saved && token !== saved.token && token !== saved.nextToken) return;
    const nextToken = token === saved?.nextToken ? undefined : saved?.nextToken;
    const isReplaced = saved?.ownName && !standing.nicknames && !isShownAs(saved.ownName, this.known.me?.name);
    if (isReplaced) this.#seats.ownName.forget(saved.ownName);
    const ownName = isReplaced ? undefined : saved?.ownName;
    const facts = { title: standing.title, isOver: standing.status === "finished", ownName };
    this.saved.update(standing.code, { token, nextToken, host, name: null, ...facts });
  }

  /** Stops using this tab's token. @param {boolean} isForGood Never on the server's word alone. */
  #letGo(isForGood) {
    this.#tried.add(this.#token);
    if (isForGood) this.saved.forget(this.#code, this.#token);
    else this.saved.hide(this.#code, this.#token);
  }

  /** @param {unknown} why */
  #putOut(why) {
    const [code, saved] = [codeOf(why), this.saved.get(this.#code)];
    const [wasHost, isGone] = [this.known.ticket?.host ?? saved?.host, GONE.includes(code)];
    const isLost = this.#token && (isGone || code in PLACE_LOST || isUnanswered(saved));
    this.known.ticket = null;
    const isGivenUp = this.#requests.waiting().some(({ request }) => GIVING_UP.includes(request.type));
    if (isLost) this.#letGo(isGivenUp);
    if (REMOVED.includes(code) && !isGivenUp) this.#seats.ownName.forget(saved?.ownName);
    if (isLost && this.saved.get(this.#code)) {
      this.open(this.#code);
    } else if (isGone) {
      // A code that this browser has never been let in with may be a slip.
      this.ended = this.known.standing || saved ? t("This tournament has been deleted") : messageOf(why);
      this.known.standing = null;
    } else if (isLost) {
      this.placeNotice = wasHost ? KEY_REPLACED : (PLACE_LOST[code] ?? messageOf(why));
      this.open(this.#code);
    } else {
      this.ended = messageOf(why);
    }
    this.publish();
  }
}
