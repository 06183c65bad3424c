// The six reactions: the tray from which one is sent, and the emoji that floats by its sender's name.
import { t } from "../language.js";
import { markOf } from "../net/notation.js";
import { prefer, preferences } from "../saved/preferences.js";
import { client } from "../ui/clients.js";
import { attempt, onClick } from "../ui/controls.js";
import { announce, byId, element, newButton, part } from "../ui/dom.js";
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

/** Shows a reaction, and reads it out. @param {State} state @param {Reaction} reaction @param {Me} me */
function float(state, reaction, me) {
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

/** Wires the tray, and gives the function that receives each state. */
export function wireReactions() {
  /** The number of the room's latest reaction. The one that is there on entering is not shown. */
  let latest = Infinity;
  const buttons = Object.entries(REACTIONS).map(([reaction, { emoji, words }]) => {
    const button = newButton("", words, () => send(button, reaction), emoji);
    return Object.assign(button, { title: words });
  });

  /** @param {Element} button @param {string} reaction */
  async function send(button, reaction) {
    setOpen(false);
    for (const each of buttons) each.disabled = true;
    await attempt(button, () => client.act("react", { reaction }));
    setTimeout(() => {
      for (const each of buttons) each.disabled = false;
    }, PAUSE_MS);
  }

  byId("tray").prepend(...buttons);
  onClick({
    react: () => setOpen(Boolean(byId("tray").hidden)),
    "mute-reactions"() {
      prefer({ reactions: !preferences().reactions });
      setOpen(true);
    },
  });
  const [control, page] = [byId("reactions"), part(document.body, "room")];
  control.addEventListener("keydown", ({ key }) => key === "Escape" && setOpen(false));
  page.addEventListener("click", (event) => event.composedPath().includes(control) || setOpen(false));

  /** @param {State} state @param {Me} me */
  return (state, me) => {
    // A spectator's tray has only the switch.
    for (const button of buttons) button.hidden = !me;
    if (state.reaction && state.reaction.number > latest) float(state, state.reaction, me);
    latest = state.reaction?.number ?? 0;
  };
}
