// The six reactions: the tray from which one is sent, and the emoji that floats by its sender's name.

import { t } from "../language.js";
import { markOf } from "../net/notation.js";
import { prefer, preferences } from "../saved/preferences.js";
import { attempt, onClick } from "../ui/controls.js";
import { announce, byId, element } from "../ui/dom.js";
import { setIcon } from "../ui/icons.js";
import { nameOf } from "./words.js";

/** @type {Record<string, {emoji: string, words: string}>} */
const REACTIONS = {
  // Translators: this and the next five are what one player can say to the other, with an emoji.
  hello: { emoji: "👋", words: t("Hello") },
  well_played: { emoji: "👏", words: t("Well played") },
  oops: { emoji: "🙈", words: t("Oops") },
  // Translators: "I am thinking".
  thinking: { emoji: "🤔", words: t("Thinking") },
  good_game: { emoji: "🤝", words: t("Good game") },
  thanks: { emoji: "🙏", words: t("Thanks") },
};
// The pause is the server's.
const [FLOATS_MS, PAUSE_MS] = [2500, 2000];

/** @param {boolean} isOpen */
function setOpen(isOpen) {
  if (!isOpen && byId("tray").contains(document.activeElement)) byId("react").focus();
  byId("tray").hidden = !isOpen;
  byId("react").setAttribute("aria-expanded", String(isOpen));
  byId("mute-reactions").setAttribute("aria-pressed", String(!preferences().reactions));
  setIcon(byId("mute-reactions"), preferences().reactions ? "sound" : "mute");
}

export class Reactions {
  /** The number of the room's latest reaction. The one that is there on entering is not shown. @type {number | null} */
  #latest = null;
  #buttons;

  /** @param {import("../net/room-client.js").RoomClient} client */
  constructor(client) {
    this.#buttons = Object.entries(REACTIONS).map(([reaction, { emoji, words }]) => {
      const button = Object.assign(element("button", "", emoji), { type: "button", title: words });
      button.setAttribute("aria-label", words);
      button.addEventListener("click", () => {
        setOpen(false);
        this.#pauseAfter(attempt(button, () => client.act("react", { reaction })));
      });
      return button;
    });
    byId("tray").prepend(...this.#buttons);
    onClick({
      react: () => setOpen(Boolean(byId("tray").hidden)),
      "mute-reactions"() {
        prefer({ reactions: !preferences().reactions });
        setOpen(true);
      },
    });
    const control = byId("reactions");
    control.addEventListener("keydown", ({ key }) => key === "Escape" && setOpen(false));
    control
      .closest(".room")
      ?.addEventListener("click", (event) => event.composedPath().includes(control) || setOpen(false));
  }

  /** @param {State} state @param {Me} me */
  follow(state, me) {
    const [{ reaction }, before] = [state, this.#latest];
    this.#latest = reaction?.number ?? 0;
    // A spectator's tray has only the switch.
    for (const button of this.#buttons) button.hidden = !me;
    if (!reaction || before === null || reaction.number <= before) return;
    const [mark, known] = [markOf(state, reaction.seat), REACTIONS[reaction.reaction]];
    if (!mark || !known || (mark !== me && !preferences().reactions)) return;
    const floating = element("span", "reaction", known.emoji);
    floating.setAttribute("role", "img");
    floating.setAttribute("aria-label", known.words);
    const side = byId("players").querySelector(`[data-mark="${mark}"]`);
    side?.querySelector(".reaction")?.remove();
    side?.append(floating);
    setTimeout(() => floating.remove(), FLOATS_MS);
    const blanks = { name: nameOf(state, mark, me), words: known.words };
    // Translators: {words} is a reaction, such as "Well played".
    announce(mark === me ? t("You said: {words}.", blanks) : t("{name} says: {words}.", blanks));
  }

  /** @param {Promise<void>} sent */
  async #pauseAfter(sent) {
    for (const button of this.#buttons) button.disabled = true;
    await sent;
    setTimeout(() => {
      for (const button of this.#buttons) button.disabled = false;
    }, PAUSE_MS);
  }
}
