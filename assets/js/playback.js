// Play or scrub a run from frames that the server sent once.
import { createPlayedNumbers } from "./playback_numbers.js";
import { unpack } from "./plot_arrays.js";
import { between } from "./plot_geometry.js";
import { prefersStillness } from "./plot_look.js";

const FINEST = 2 ** 16 - 1; // A frame's places run from 0 to this across its box.
const LEAVES_PLAYING = ["film", "save_plot", "pick", "point_at", "select", "choose", "back", "show_tab"];

// Where `value` lies among rising values: 2.5 is halfway from the third to the fourth.
function placeAmong(values, value) {
  const next = values.findIndex((each) => each > value);
  if (next <= 0) return next ? values.length - 1 : 0;
  return next - 1 + (value - values[next - 1]) / (values[next] - values[next - 1]);
}

function valueAt(values, place) {
  const before = Math.floor(place);
  return values[before] + (place - before) * ((values[before + 1] ?? values[before]) - values[before]);
}

// A drawing that keeps room round its points, to share a scale or for moving them by hand, keeps it as it plays.
function inFrameOf({ x_span: across, y_span: up }, moment) {
  if (!across) return moment;
  const widened = (low, high, [from, to]) => {
    const spare = Math.max(0, to - from - (high - low)) / 2;
    return [low - spare, high + spare];
  };
  const [left, right, bottom, top] = moment.box;
  return { ...moment, box: [...widened(left, right, across), ...widened(bottom, top, up)] };
}

class Film {
  constructor(sent) {
    Object.assign(this, sent, { shares: unpack(sent.places) });
    this.ending = this.frame(this.steps.length - 1);
  }

  frame(number) {
    const [box, size] = [this.boxes[number], this.shares.length / this.steps.length];
    const [left, right, bottom, top] = box;
    const places = new Float64Array(size);
    for (let n = 0; n < size; n += 2) {
      places[n] = left + ((right - left) * this.shares[number * size + n]) / FINEST;
      places[n + 1] = bottom + ((top - bottom) * this.shares[number * size + n + 1]) / FINEST;
    }
    return { places, box };
  }

  // Between two frames, each point glides in a straight line.
  at(place) {
    const number = Math.floor(place);
    const share = prefersStillness() ? 0 : place - number;
    const [from, to] = [this.frame(number), this.frame(Math.ceil(place))];
    return { places: between(from.places, to.places, share), box: between(from.box, to.box, share), ending: this.ending };
  }

  stopNear(step) {
    return this.stops.reduce((best, stop) => (Math.abs(stop - step) < Math.abs(best - step) ? stop : best));
  }
}

export function createPlayback(lab, shownViews) {
  const players = () => shownViews().filter((view) => view.drawing.run);
  const leader = () => players().find((view) => view.drawing.plays === "positions") ?? players()[0];
  const currentRun = () => leader()?.drawing.run;
  const playback = { playing: false };
  const numbers = createPlayedNumbers(lab.root);
  let film = null;
  let fetching = null;
  let reached = null; // The step that the moving picture shows
  let turn = 0; // Each Play has its own, so that an old animation ends.
  let played = null; // The run that the learner has seen move, which does not play by itself again

  async function fetchFilm() {
    if (film?.name === currentRun()?.name) return;
    fetching ??= lab.send({ do: "film", plot: leader().name });
    const answer = await fetching;
    fetching = null;
    if (answer.film && answer.film.name !== film?.name) film = new Film(answer.film);
  }

  function showAt(place) {
    const upTo = (values) => [...values.slice(0, Math.floor(place) + 1), valueAt(values, place)];
    for (const view of players()) {
      if (view.drawing.plays === "losses") view.standIn = { steps: upTo(film.steps), losses: upTo(film.losses) };
      else view.standIn = inFrameOf(view.drawing, film.at(place));
      view.draw();
    }
    const step = Math.round(valueAt(film.steps, place));
    numbers.show(step, film.stated_losses[film.steps.indexOf(step)]);
    return step;
  }

  function mark(playing) {
    playback.playing = playing;
    lab.root.classList.toggle("playing", playing);
  }

  function stop() {
    turn++;
    mark(false);
    // Any edit goes first, so that the thumb waits for its answer and does not jump back.
    queueMicrotask(() => lab.emit("step", { name: "iterations", value: null }));
  }

  function restAt(step) {
    if (step === currentRun()?.step) {
      stop();
      return catchUp();
    }
    lab.send({ do: "edit", name: "iterations", value: step });
  }

  async function play(first, last) {
    const mine = ++turn;
    reached = null;
    played = currentRun().name;
    mark(true);
    await fetchFilm();
    if (mine !== turn) return;
    if (!film || film.name !== currentRun()?.name) return restAt(currentRun()?.step);
    last ??= film.stops.at(-1);
    const timeOf = (step) => valueAt(film.seconds, placeAmong(film.steps, step));
    let [time, before] = [timeOf(first < last ? first : film.stops[0]), performance.now()];
    for (const view of players()) view.surface.classList.remove("waiting");
    function tick(now) {
      if (mine !== turn) return;
      time = Math.min(timeOf(last), time + Math.min(0.1, Math.max(0, now - before) / 1000));
      before = now;
      reached = showAt(placeAmong(film.seconds, time));
      lab.emit("step", { name: "iterations", value: reached });
      if (time < timeOf(last)) requestAnimationFrame(tick);
      else restAt(last);
    }
    requestAnimationFrame(tick);
  }

  // The server's drawing shows the step that the thumb does, so it and the numbers can show again.
  function catchUp() {
    if (playback.playing) return;
    numbers.end();
    for (const view of shownViews()) {
      view.surface.classList.remove("waiting");
      if (!view.standIn || view.standIn.isOtherMap) continue;
      view.standIn = null;
      view.glideFor(200);
      view.redraw();
    }
  }

  function autoplay() {
    const run = players().find((view) => view.drawing.autoplay)?.drawing.run;
    if (!run) played = null;
    if (!run || run.name === played) return;
    // From the very start it plays on to the end, as the Play button would, if the page has one.
    if (run.step ? prefersStillness() : !lab.root.querySelector("#play:enabled")) return;
    for (const view of players()) view.surface.classList.add("waiting");
    play(0, run.step || null);
  }

  lab.root.addEventListener("click", ({ target }) => {
    if (!target.closest("#play") || !currentRun()) return;
    if (!playback.playing) play(currentRun().step);
    else restAt(reached === null ? currentRun().step : film.stopNear(reached));
  });
  lab.on("sending", (action) => playback.playing && !LEAVES_PLAYING.includes(action.do) && stop());
  lab.on("settled", catchUp);

  // A large map follows the thumb at once, without waiting for the server.
  lab.on("scrub", ({ name, value }) => {
    if (playback.playing) {
      stop();
      if (value === null && lab.settled) catchUp();
    }
    if (name === "iterations") played = currentRun()?.name;
    if (name !== "iterations" || value === null || !players().some((view) => view.drawing.cloud)) return;
    if (film?.name !== currentRun().name) return void fetchFilm();
    queueMicrotask(() => lab.settled || showAt(placeAmong(film.steps, Number(value))));
  });

  playback.follow = () => {
    if (playback.playing && reached !== null && film.name !== currentRun()?.name) restAt(currentRun()?.step);
    autoplay();
  };
  return playback;
}
