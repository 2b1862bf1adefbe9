// Calling a guest who is not looking: a buzz, and a chime, since an iPhone cannot be made to buzz.

const BUZZ_MS = 40;
const NOTES_HZ = [660, 880];
const NOTE_GAP_SECONDS = 0.12;
const NOTE_SECONDS = 0.4;
const VOLUME = 0.2;
const MUTED = "gamenight muted";

export class Bell {
  muted = false;
  /** @type {AudioContext?} */
  #audio = null;

  constructor() {
    try {
      this.muted = localStorage.getItem(MUTED) === "true";
    } catch {
      // Storage is blocked, so the sound starts on.
    }
    // Only a tap or a key may start audio, and iOS stops it again whenever the phone sleeps.
    for (const name of ["click", "keyup"]) addEventListener(name, () => this.#startAudio());
  }

  toggle() {
    this.muted = !this.muted;
    try {
      localStorage.setItem(MUTED, String(this.muted));
    } catch {
      // Storage is blocked, so the choice lasts as long as the tab.
    }
  }

  ring() {
    // A browser complains of a buzz before the first touch.
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(BUZZ_MS);
    // Notes that were given to suspended audio would sound at the next tap.
    if (!this.muted && this.#audio?.state === "running") chime(this.#audio);
  }

  #startAudio() {
    if (this.muted || !window.AudioContext) return;
    this.#audio ??= new AudioContext();
    this.#audio.resume().catch(() => {}); // The next tap tries again.
  }
}

/** @param {AudioContext} audio */
function chime(audio) {
  for (const [place, frequency] of NOTES_HZ.entries()) {
    const start = audio.currentTime + place * NOTE_GAP_SECONDS;
    const note = new OscillatorNode(audio, { frequency });
    const fade = new GainNode(audio);
    fade.gain.setValueAtTime(VOLUME, start);
    fade.gain.exponentialRampToValueAtTime(VOLUME / 100, start + NOTE_SECONDS);
    note.connect(fade).connect(audio.destination);
    note.start(start);
    note.stop(start + NOTE_SECONDS);
  }
}
