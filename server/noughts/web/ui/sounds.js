// Quiet sounds, made here, and the header's switch for them.

import { prefer, preferences } from "../saved/preferences.js";
import { byId } from "./dom.js";
import { setIcon } from "./icons.js";

/** Each tune's notes, in Hz. */
const TUNES = { arrival: [523, 784], turn: [660], win: [523, 659, 784, 1047], draw: [523, 523], loss: [440, 349] };
const [NOTE_S, FADE_S, VOLUME] = [0.11, 0.35, 0.06];

/** @type {AudioContext | null} */
let audio = null;

/** @param {keyof TUNES} tune */
export function sound(tune) {
  if (audio?.state !== "running" || !preferences().sound) return;
  for (const [index, frequency] of TUNES[tune].entries()) {
    const [note, fade] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0 })];
    const at = audio.currentTime + index * NOTE_S;
    fade.gain
      .setValueAtTime(0, at)
      .linearRampToValueAtTime(VOLUME, at + 0.01)
      .exponentialRampToValueAtTime(0.0001, at + FADE_S);
    note.connect(fade).connect(audio.destination);
    note.start(at);
    note.stop(at + FADE_S);
  }
}

export function prepareSounds() {
  const button = byId("sound");
  const draw = () => {
    button.setAttribute("aria-pressed", String(preferences().sound));
    setIcon(button, preferences().sound ? "sound" : "mute");
  };
  button.addEventListener("click", () => {
    prefer({ sound: !preferences().sound });
    draw();
    sound("turn");
  });
  // A page may make a sound only once the person has touched it.
  const wake = () => {
    audio ??= new AudioContext();
    audio.resume().catch(() => {});
  };
  for (const type of ["click", "keydown"]) addEventListener(type, wake, { capture: true });
  addEventListener("storage", draw);
  draw();
}
