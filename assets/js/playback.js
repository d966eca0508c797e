// Play or scrub a run from frames that the server sent once.
import { outbox } from "./connection.js";
import { plots } from "./plots.js";

const FEW_STOPS = 11; // With no more checkpoints than this, the tables follow at each one.
const still = matchMedia("(prefers-reduced-motion: reduce)");
let run = "";
let film = null;
let asked = null;
let pausing = false;
let turn = 0; // Each Play has its own, so that an old animation ends.

const commit = (step) => outbox.send({ do: "edit", name: "iterations", value: step });
// The first steps of a long run do most of the moving, so they get more time.
const duration = (frame) => (film.steps.length > 100 ? 18 + 420 / (frame + 1) : 90);

function fetchFilm() {
  asked ??= outbox.send({ do: "film" }).finally(() => (asked = null));
  return asked;
}

// Between two frames, each point glides in a straight line.
function showAt(time) {
  const frame = Math.floor(time);
  const size = film.maps.length / film.steps.length;
  const [from, to] = [frame, Math.min(frame + 1, film.steps.length - 1)].map((n) => film.maps.subarray(n * size));
  const share = still.matches ? 0 : time - frame;
  const positions = new Float64Array(size);
  for (let n = 0; n < size; n++) positions[n] = from[n] + share * (to[n] - from[n]);
  plots.play({ positions, frame, steps: film.steps, losses: film.losses });
}

export const playback = {
  playing: false,

  forget(name) {
    run = name;
    if (film?.run === name) return;
    film = null;
    this.stop();
    plots.play(null);
  },

  load(sent) {
    const text = atob(sent.maps);
    const bytes = new Uint8Array(text.length);
    for (let n = 0; n < text.length; n++) bytes[n] = text.charCodeAt(n);
    film = { ...sent, maps: new Float32Array(bytes.buffer) };
  },

  async toggle(step) {
    if (this.playing) return (pausing = true);
    const mine = ++turn;
    if (film?.run !== run) await fetchFilm();
    if (mine !== turn || !film) return;
    this.mark(true);
    const last = film.steps.length - 1;
    let time = film.steps.indexOf(step) % last;
    let before = performance.now();
    const tick = (now) => {
      if (mine !== turn) return;
      const passed = Math.floor(time);
      time = Math.min(last, passed + 1, time + Math.max(0, now - before) / duration(passed));
      before = now;
      const reached = film.steps[Math.floor(time)];
      showAt(time);
      dispatchEvent(new CustomEvent("lab:step", { detail: reached }));
      const atStop = Math.floor(time) > passed && film.stops.includes(reached);
      const ends = time === last || (atStop && (pausing || reached === film.stops.at(-1)));
      if (ends) this.stop();
      if (ends || (atStop && film.stops.length <= FEW_STOPS)) commit(reached);
      if (!ends) requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
  },

  // A large map follows the thumb at once, without waiting for the server.
  scrub(name, step) {
    this.stop();
    if (name !== "iterations" || !plots.get("map")?.cloud) return;
    if (film?.run !== run) fetchFilm();
    else if (film.steps.includes(step)) showAt(film.steps.indexOf(step));
  },

  stop() {
    turn++;
    this.mark(false);
  },

  mark(playing) {
    this.playing = playing;
    pausing = false;
    document.body.classList.toggle("playing", playing);
  },

  // The server has caught up, so its own drawing can show again.
  settle() {
    if (!this.playing) plots.play(null);
  },
};
