// The buttons and the ruler of a plot. Each button shows only where it has something to do.
import { createSaveMenu } from "./plot_saving.js";

const TURN = 0.3;
const icon = (path) => `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${path}"/></svg>`;
const turns = (view) => view.drawing.turnable;
const zooms = (view) => view.zooms;
const selects = ({ drawing, holdsPoints }) => holdsPoints && drawing.pickable && (drawing.cloud || drawing.lasso);

// Zooming in keeps to the inspected point, if there is one.
function zoomIn(view) {
  const ringed = view.drawing.dots.find((dot) => dot.surrounds && dot.hollow);
  view.lookAt(ringed && view.drawing.cloud && !view.camera ? view.placeOf(ringed.row) : view.eye, 2);
}

function toggleLasso(view) {
  view.lassoes = !view.lassoes;
  view.redraw();
}

// Those that are `optional` repeat a gesture, so a touch screen does without them. It keeps the two that tilt,
// since a swipe up or down scrolls the page.
const BUTTONS = [
  { name: "Turn left", path: "M10 3L5 8l5 5", when: turns, optional: true, does: (view) => view.turnBy(-TURN, 0) },
  { name: "Turn right", path: "M6 3l5 5-5 5", when: turns, optional: true, does: (view) => view.turnBy(TURN, 0) },
  { name: "Tilt up", path: "M3 10l5-5 5 5", when: turns, optional: true, does: (view) => view.turnBy(0, -TURN) },
  { name: "Tilt down", path: "M3 6l5 5 5-5", when: turns, optional: true, does: (view) => view.turnBy(0, TURN) },
  { name: "Zoom in", path: "M8 3v10M3 8h10", when: zooms, optional: true, does: zoomIn },
  { name: "Zoom out", path: "M3 8h10", when: zooms, optional: true, does: (view) => view.lookAt(view.eye, 0.5) },
  { name: "Show all points", words: "Show all", when: (view) => view.camera && !view.isWhole, does: (view) => view.showAll() },
  {
    name: "Clear the selection",
    words: "Clear",
    when: (view) => view.drawing.pickable && view.selection.length,
    does: (view, acts) => acts.select(view, []),
  },
  {
    name: "Lasso",
    path: "M5 11C1 10 1 4 7 3s9 4 5 6.5S5 12 5 10s3 1-1 4",
    words: "Lasso",
    when: selects,
    isPressed: (view) => view.lassoes,
    does: toggleLasso,
  },
];

export function addButtons(view, acts, shownViews) {
  const [main, side] = ["plot-buttons", "plot-buttons optional"].map((className) =>
    view.element.appendChild(Object.assign(document.createElement("div"), { className })),
  );
  side.append(createSaveMenu(view, shownViews, icon("M8 2v8M4.5 7L8 10.5 11.5 7M3 13.5h10")));
  const ruler = view.overlay.appendChild(Object.assign(document.createElement("span"), { className: "plot-ruler" }));
  const buttons = BUTTONS.map(({ name, path, words, optional, does }) => {
    const button = Object.assign(document.createElement("button"), { type: "button", title: name, hidden: true });
    button.setAttribute("aria-label", name);
    button.toggleAttribute("data-repeats", Boolean(optional));
    button.innerHTML = (path ? icon(path) : "") + (words ? `<span>${words}</span>` : "");
    button.addEventListener("click", () => {
      does(view, acts);
      queueMicrotask(() => button.hidden && view.surface.focus());
    });
    return (optional ? side : main).appendChild(button);
  });

  view.addEventListener("drawn", () => {
    BUTTONS.forEach(({ when, isPressed }, n) => {
      buttons[n].toggleAttribute("hidden", !when(view));
      const pressed = isPressed && String(Boolean(isPressed(view)));
      if (pressed && buttons[n].getAttribute("aria-pressed") !== pressed) buttons[n].setAttribute("aria-pressed", pressed);
    });
    main.style.bottom = `${view.canvas.frame.below}px`;
    ruler.toggleAttribute("hidden", !view.drawing.ruler || Boolean(view.standIn?.isOtherMap));
    if (ruler.hidden) return;
    const longest = view.eye.across * Math.min(view.eye.width / 4, 120);
    const power = 10 ** Math.floor(Math.log10(longest));
    const length = power * [5, 2, 1].find((times) => times * power <= longest || times === 1);
    const words = `${Number(length.toPrecision(1))} unit${length === 1 ? "" : "s"}`;
    if (ruler.textContent !== words) ruler.textContent = words;
    ruler.style.marginLeft = `${view.covered}px`;
    ruler.style.setProperty("--length", `${Math.round(length / view.eye.across)}px`);
  });
}
