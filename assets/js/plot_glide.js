// Points glide from where they were last drawn to where they now belong.
import { between } from "./plot_geometry.js";
import { prefersStillness } from "./plot_look.js";

const EASES = { promptly: (share) => 1 - (1 - share) ** 3, evenly: (share) => share * share * (3 - 2 * share) };
const ONE_FRAME = 16; // milliseconds; the very first frame already shows a move.

export class Glide {
  #wanted = null;
  #running = null;
  #isWaiting = false;

  constructor(drawAgain) {
    this.drawAgain = drawAgain;
  }

  get isRunning() {
    return Boolean(this.#running);
  }

  // The next draw begins a glide, if its points have moved.
  want(milliseconds, manner = "promptly") {
    this.#wanted = { time: milliseconds, ease: EASES[manner] };
  }

  stop() {
    this.#wanted = null;
    this.#running = null;
  }

  // Where to draw the points now, in pixels
  toward(target, drawn) {
    const now = performance.now();
    if (this.#wanted) {
      const moves = drawn.length === target.length && target.some((pixel, n) => Math.abs(pixel - drawn[n]) > 1);
      this.#running = moves && !prefersStillness() ? { ...this.#wanted, from: drawn, start: now - ONE_FRAME } : null;
      this.#wanted = null;
    }
    const { from, start, time, ease } = this.#running ?? {};
    if (!from || now >= start + time) {
      this.#running = null;
      return target;
    }
    this.#askForFrame();
    return between(from, target, ease((now - start) / time));
  }

  #askForFrame() {
    if (this.#isWaiting) return;
    this.#isWaiting = true;
    requestAnimationFrame(() => {
      this.#isWaiting = false;
      this.drawAgain();
    });
  }
}
