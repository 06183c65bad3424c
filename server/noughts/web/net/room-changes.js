// Every request that changes a room: how to tell that it took effect, and when it is no longer what was meant.

import { t } from "../language.js";
import { MARKS, OTHER } from "./notation.js";

/**
 * A room as one reader sees it. `earlier` is fetched only if a request's game has given way to the next.
 * @typedef {{state: State, me: Mark | null, earlier?: FinishedGame[]}} RoomView
 * @typedef {import("./requests.js").Attempt<RoomView>} Attempt
 */

/** @param {RoomView} view */
const them = ({ me }) => me && OTHER[me];
/** @param {RoomView} view */
const mine = ({ state, me }) => me && state.players[me];
/** @param {RoomView} view */
const theirs = ({ state, me }) => me && state.players[OTHER[me]];
/** @param {RoomView} view */
const isOffered = ({ state, me }) => me !== null && [state.draw_offer, state.rematch_offer].includes(OTHER[me]);
/** @param {RoomView} one @param {RoomView} other */
const isSameGame = (one, other) => one.state.room === other.state.room && one.state.game === other.state.game;

/** The request's game: as it stands, as it ended, or failing those as it was. @param {Attempt} it */
const itsGame = ({ before, now }) =>
  isSameGame(before, now) ? now.state : (now.earlier?.find(({ game }) => game === before.state.game) ?? before.state);

/** @param {Attempt} it @param {string} reason @param {Me} winner */
function ended(it, reason, winner) {
  const { result } = itsGame(it);
  return result?.reason === reason && result.winner === winner;
}

/** @param {Player | null} was @param {Player | null} player */
const mustWaitAnew = (was, player) => Boolean(player?.rematch_after) && player?.rematch_after !== was?.rematch_after;

/**
 * What a rematch with these terms would be played on, as text to compare.
 * @param {State} state @param {Partial<Terms> | null} [terms]
 */
function nextGame(state, terms) {
  if (!terms && state.given && !state.sharp) return "the room's own clock and position";
  const { clock, sharp } = terms ?? { clock: state.time_control, sharp: state.sharp };
  return String([clock?.initial, clock?.increment ?? 0, Boolean(sharp)]);
}

/** @param {Attempt} it */
const asked = ({ seen, request }) => nextGame(seen.state, /** @type {Terms | undefined} */ (request.terms));
/** @param {RoomView} view */
const onOffer = ({ state }) => nextGame(state, state.rematch_terms);

/** @param {Attempt} it */
// Translators: "since" you asked. Such a reason follows a sentence like "Your move b2 was not played."
const anotherGame = ({ seen, now }) => !isSameGame(seen, now) && t("Another game has begun since.");

/** @param {Attempt} it */
const anyMove = ({ seen, now }) =>
  String(seen.state.moves) !== String(now.state.moves) && t("The game has moved on since.");

/** The opponent has moved. A bot's move is part of the player's own. @param {Attempt} it */
function theirMove({ seen, now }) {
  const hasMoved = now.state.moves.some((_, ply) => ply >= seen.state.moves.length && MARKS[ply % 2] === them(now));
  return hasMoved && !theirs(now)?.bot && t("Your opponent has moved since.");
}

/** An offer has come, which one in return would accept. That is right only if the two crossed. @param {Attempt} it */
function unseenOffer({ seen, now, request, hasCrossed }) {
  const offerer = request.type === "rematch" ? now.state.rematch_offer : now.state.draw_offer;
  const isUnseen = offerer !== null && offerer === them(now) && !isOffered(seen) && !hasCrossed;
  return isUnseen && t("Your opponent has made an offer since, which you can answer.");
}

/** Other terms have been offered, which the request would decline or replace. @param {Attempt} it */
function unseenTerms(it) {
  const { seen, now, request } = it;
  const offerer = now.state.rematch_offer;
  const isUnseen = offerer !== null && (offerer !== seen.state.rematch_offer || onOffer(now) !== onOffer(seen));
  const agrees = request.type === "rematch" && onOffer(now) === asked(it);
  return isUnseen && !agrees && t("A different rematch has been offered since.");
}

/** The opponent came back. If they went again, they are waited for afresh. @param {Attempt} it */
function theirReturn({ seen, now }) {
  const hasChanged = Boolean(seen.state.claim_at) && seen.state.claim_at !== now.state.claim_at;
  return hasChanged && now.state.turn !== null && t("Your opponent has been back since.");
}

/** @param {RoomView} view */
const game = ({ state }) => ({ game: state.game });
/** @param {RoomView} view */
const position = ({ state }) => ({ game: state.game, ply: state.moves.length });
/** The version, and the position too, as after a failover one version can name two states. @param {RoomView} view */
const version = (view) => ({ ...position(view), if_version: view.state.version });

const AN_ANSWER = {
  notDone: t("Your answer didn't get through."),
  maybeNotDone: t("Your answer may not have got through."),
};

/** @satisfies {Record<string, import("./requests.js").Change<RoomView>>} */
export const ROOM_CHANGES = {
  move: {
    notDone: t("Your move {cell} was not played."),
    maybeNotDone: t("Your move {cell} may not have been played."),
    tookEffect(it) {
      const { state, me } = it.before;
      return state.turn === me && itsGame(it).moves[state.moves.length] === it.request.cell;
    },
    obstacles: [anotherGame, anyMove],
    guards: position,
  },
  resign: {
    notDone: t("Couldn't resign."),
    maybeNotDone: t("You may not have resigned."),
    tookEffect: (it) => ended(it, "resignation", them(it.before)),
    obstacles: [anotherGame],
    guards: game,
  },
  offer_draw: {
    notDone: t("Couldn't offer a draw."),
    maybeNotDone: t("Your draw offer may not have got through."),
    tookEffect(it) {
      const { before, now } = it;
      const wasDeclined = Boolean(mine(before)?.can_offer_draw) && mine(now)?.can_offer_draw === false;
      const stands = now.me !== null && now.state.draw_offer === now.me;
      return ended(it, "agreement", null) || (isSameGame(before, now) && (stands || wasDeclined));
    },
    obstacles: [anotherGame, theirMove, unseenOffer],
    guards: version,
    isCoveredUp: (it) => itsGame(it).result !== null,
  },
  accept_draw: {
    ...AN_ANSWER,
    tookEffect: (it) => ended(it, "agreement", null),
    obstacles: [anotherGame, theirMove],
    guards: version,
  },
  decline_draw: {
    ...AN_ANSWER,
    tookEffect({ before, now }) {
      // An offer also goes when its game ends.
      const hasGone = !now.state.result && now.state.draw_offer !== them(now);
      return isOffered(before) && isSameGame(before, now) && (hasGone || theirs(now)?.can_offer_draw === false);
    },
    obstacles: [anotherGame, theirMove],
    guards: version,
    isCoveredUp: (it) => Boolean(anotherGame(it) || theirMove(it)),
  },
  claim: {
    notDone: t("Your claim didn't get through."),
    maybeNotDone: t("Your claim may not have got through."),
    // Before the room's first move, a claim frees the seat.
    tookEffect: (it) =>
      (Boolean(it.before.state.claim_at) && it.now.state.status === "waiting") || ended(it, "abandoned", it.before.me),
    obstacles: [anotherGame, theirReturn],
    guards: version,
  },
  rematch: {
    notDone: t("Couldn't offer a rematch."),
    maybeNotDone: t("Your rematch offer may not have got through."),
    tookEffect(it) {
      const { before, now } = it;
      const stands = now.me !== null && now.state.rematch_offer === now.me && onOffer(now) === asked(it);
      const hasBegun = now.state.game > before.state.game && nextGame(now.state) === asked(it);
      return hasBegun || stands || mustWaitAnew(mine(before), mine(now));
    },
    obstacles: [anotherGame, unseenOffer, unseenTerms],
    guards: version,
    isCoveredUp: (it) => Boolean(theirs(it.now)?.left || anotherGame(it) || unseenTerms(it)),
  },
  decline_rematch: {
    ...AN_ANSWER,
    // An offer also goes while its maker is offline, so only their wait to ask again shows that it was declined.
    tookEffect: ({ before, now }) => isSameGame(before, now) && mustWaitAnew(theirs(before), theirs(now)),
    obstacles: [anotherGame, unseenTerms],
    guards: version,
  },
  add_bot: {
    notDone: t("The bot was not added."),
    maybeNotDone: t("The bot may not have been added."),
    tookEffect: ({ before, now }) => !theirs(before) && Boolean(theirs(now)?.bot),
    obstacles: [],
    guards: version,
  },
  rename: {
    notDone: t("Your name was not changed."),
    maybeNotDone: t("Your name may not have been changed."),
    // A name that the server had to clean is sent again, which changes nothing.
    tookEffect: ({ now, request }) => mine(now)?.name === request.name,
    obstacles: [],
    guards: version,
  },
  react: {
    notDone: t("Your reaction was not sent."),
    maybeNotDone: t("Your reaction may not have been sent."),
    tookEffect({ before, now, request }) {
      const latest = now.state.reaction;
      if (!latest || latest.number === before.state.reaction?.number) return false;
      return latest.seat === mine(now)?.seat && latest.reaction === request.reaction;
    },
    obstacles: [],
    guards: () => ({}),
    isFleeting: true,
  },
  leave: {
    notDone: t("You have not left the room."),
    maybeNotDone: t("You may not have left the room."),
    // After a reload, a tab whose seat has gone looks on.
    tookEffect: ({ isInside, now }) => !isInside || !now.me,
    obstacles: [],
    guards: () => ({}),
  },
};
