// A tournament's page. It shows one scene at a time: the tournament itself, a player's game, a review or the report.

import { showReview } from "../coach/review.js";
import { t } from "../language.js";
import { roomPage } from "../room/page.js";
import { Board } from "../ui/board.js";
import { client, tournament } from "../ui/clients.js";
import { confirmThen, onClick, onSubmit } from "../ui/controls.js";
import { announce, byId, endPage, field, keepingFocus, setText, showPage } from "../ui/dom.js";
import { closable, moveTo } from "../ui/site.js";
import { sound } from "../ui/sounds.js";
import { ending } from "../ui/words.js";
import { wireHostControls } from "./host-controls.js";
import { ownGames } from "./own-games.js";
import { drawPlayerMenu, wirePlayerMenu } from "./player-menu.js";
import { projectorView } from "./projector-view.js";
import { reportPage } from "./report.js";
import { offerSpareLink, wireSpareLink } from "./spare-link.js";
import { keepStandingsWhole } from "./standings.js";
import { drawTournament } from "./view.js";

let wantsWakeLock = false;
/** The lock, or the request for one. A refusal stays here until the page is next shown. @type {Promise<WakeLockSentinel | null> | undefined} */
let lock;

/**
 * Keeps the screen on, as a phone that sleeps misses the next round. Browsers allow it only on https.
 * @param {boolean} wanted
 */
function keepAwake(wanted) {
  wantsWakeLock = wanted;
  if (wanted && !document.hidden) {
    lock ??= navigator.wakeLock?.request("screen").catch(() => null);
  } else {
    lock?.then((held) => held?.release());
    lock = undefined;
  }
}

// The browser ends a lock when the page is hidden.
document.addEventListener("visibilitychange", () => keepAwake(wantsWakeLock));

// Long enough to see how the second game ended.
const LINGER_MS = 3000;

/**
 * Turns this page into the tournament's with no load, which would lose the host's token if storage is blocked.
 * @param {string} code
 */
export function goToTournament(code) {
  moveTo(`/t/${code}`);
  tournamentPage(code);
  byId("status").focus({ preventScroll: true });
  // A phone gives a page no chance to speak as it closes, so the spare link is offered first.
  if (tournament.known.role === "host") offerSpareLink();
}

/** @param {string} code */
export function tournamentPage(code) {
  const { known } = tournament;
  /** "tournament", "review", "report", or the room on show with the token that is used there. */
  let scene = "";
  let [draw, lingering, wasThere] = [() => {}, 0, false];
  const drawOwnGames = ownGames(review, () => draw());

  /** @param {string} next */
  function enterScene(next) {
    endPage();
    client.goOut();
    clearTimeout(lingering);
    [scene, draw, lingering] = [next, () => {}, 0];
    scrollTo(0, 0);
  }

  function showTournament() {
    enterScene("tournament");
    showPage("tournament", t("Tournament"));
    wirePlayerMenu();
    wireHostControls(code);
    const [drawProjectorView, drawSpareLink] = [projectorView(), wireSpareLink()];
    draw = () => {
      keepingFocus(() => {
        for (const drawPart of [drawTournament, drawProjectorView, drawPlayerMenu, drawSpareLink, drawOwnGames])
          drawPart();
        byId("not-you").hidden = !(known.me || (!byId("enter-form").hidden && client.seats.ownName.text));
      });
    };
    field("name").value = client.seats.ownName.text;
    onSubmit("enter-form", () => tournament.join(field("name").value));
    onClick({ leave: () => confirmThen("leave", () => tournament.act("leave_tournament")) });
    byId("report").addEventListener("click", (event) => {
      // A new tab would not know that this is the host.
      if (tournament.saved.isStored(code)) return;
      event.preventDefault();
      enterScene("report");
      closable(showTournament);
      reportPage(code);
    });
    keepStandingsWhole();
    draw();
  }

  /** @param {string} room @param {string} token */
  function showGame(room, token) {
    enterScene(room + token);
    client.resume(room, token);
    roomPage();
    byId("status").focus({ preventScroll: true });
    announce(t("Round {round} begins.", { round: known.standing?.round ?? 0 }));
    sound("arrival");
  }

  /**
   * Opens a review in this page, so that the next round finds the player here.
   * @param {FinishedGame} game @param {Mark} mine
   */
  async function review(game, mine) {
    const reviewed = await client.query({ type: "review", moves: game.link });
    if (scene !== "tournament") return;
    enterScene("review");
    showPage("own-review", t("Review"));
    setText("status", ending(reviewed, mine));
    showReview(new Board(), reviewed, {
      onHeading: (instead) => setText("status", instead ?? ending(reviewed, mine)),
      close: closable(() => scene === "review" && showTournament()),
    });
  }

  tournament.addEventListener("change", () => {
    const { pairing, ticket, standing } = known;
    keepAwake(Boolean(ticket) && standing?.status !== "finished");
    // A fresh page holds none of a deleted tournament's names.
    if (wasThere && !standing) showTournament();
    wasThere = Boolean(standing);
    const isInAGame = !["tournament", "review", "report"].includes(scene);
    if (ticket && pairing && pairing.games < 2) {
      if (scene !== pairing.room + ticket.token) showGame(pairing.room, ticket.token);
    } else if (isInAGame && (!ticket || pairing?.unplayed)) {
      showTournament();
    } else if (isInAGame) {
      lingering ||= setTimeout(showTournament, LINGER_MS);
    }
    draw();
  });
  if (tournament.saved.get(code)?.isDismissed) tournament.saved.update(code, { isDismissed: false });
  showTournament();
  tournament.open(code);
}
