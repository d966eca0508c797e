// A plot by keyboard: go from point to point, pick, select, zoom, turn, and move the dots that can be moved.
import { cheapest, nearest, pointAt } from "./plot_geometry.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const [STEP, LONG_STEP] = [10, 40]; // pixels
const TURN = 0.15;

export function keysOf({ drawing, holdsPoints }) {
  if (!holdsPoints) return "";
  const shifted = drawing.drag ? "move it" : drawing.turnable ? "turn the picture" : "pan";
  const picking = drawing.pickable ? "Enter picks it. Space selects it, and Escape clears the selection. " : "";
  const drawsToo = drawing.tap === "draw" ? " N adds a point beside it." : "";
  return `Arrow keys go from point to point. ${picking}Shift and the arrows ${shifted}. Plus and minus zoom.${drawsToo}`;
}

// The nearest point in this direction. In a crowd it is some way off, so that a few presses cross the plot.
function nextRow(view, row, [right, down]) {
  const stride = view.drawing.cloud ? 14 : 0;
  const cost = (dx, dy) => {
    const [along, aside] = [dx * right + dy * down, Math.abs(dx * down - dy * right)];
    return along > stride ? along + 2 * aside : Infinity;
  };
  return cheapest(view.pixels, pointAt(view.pixels, row), cost) ?? row;
}

// In a crowd, Space takes the points round this one too, as a small lasso would.
function toggled(view, row) {
  const [selected, at] = [new Set(view.selection), pointAt(view.pixels, row)];
  const [radius, adds] = [view.drawing.cloud ? view.look.room / 18 : -1, !selected.has(row)];
  for (let other = 0; other < view.pixels.length / 2; other++) {
    const { x, y } = pointAt(view.pixels, other);
    if (other === row || Math.hypot(x - at.x, y - at.y) < radius) selected[adds ? "add" : "delete"](other);
  }
  return [...selected].sort((one, other) => one - other);
}

export function listenToKeys(view, acts) {
  let row = null;

  function shifted(from, [right, down], pixels) {
    const { x, y } = pointAt(view.pixels, from);
    const within = (value, length) => Math.min(length, Math.max(0, value));
    return view.eye.place(within(x + right * pixels, view.eye.width), within(y + down * pixels, view.eye.height));
  }

  function onPoint({ key, shiftKey }) {
    const { drawing, eye } = view;
    const arrow = ARROWS[key];
    const isNew = row == null || row >= view.pixels.length / 2;
    if (isNew) row = nearest(view.pixels, { x: eye.width / 2, y: eye.height / 2 }, Infinity);
    if (arrow && !shiftKey) {
      if (!isNew) row = nextRow(view, row, arrow);
      const { x, y } = pointAt(view.pixels, row);
      if (x < 0 || y < 0 || x > eye.width || y > eye.height) view.lookAt(view.placeOf(row));
    } else if (arrow && drawing.drag) acts.drag(view, { row, ...shifted(row, arrow, STEP) });
    else if (arrow && drawing.turnable) view.turnBy(arrow[0] * TURN, arrow[1] * TURN);
    else if (arrow && view.zooms) view.lookAt(eye.place(eye.width / 2 + arrow[0] * LONG_STEP, eye.height / 2 + arrow[1] * LONG_STEP));
    else if (key === "Enter") acts.pick(view, row);
    else if (key === " ") acts.select(view, toggled(view, row));
    else if (key === "Escape" && view.selection.length) acts.select(view, []);
    else if (key === "n" && drawing.tap === "draw") acts.draw(view, shifted(row, [1, 0], LONG_STEP));
    else if ((key === "+" || key === "=") && view.zooms) view.lookAt(view.placeOf(row), 2);
    else if (key === "-" && view.zooms) view.lookAt(eye, 0.5);
    else return false;
    acts.pointAtRow(view, row, true);
    return true;
  }

  function onHandle({ key, shiftKey }, handle) {
    const held = Number(handle.dataset.handle);
    if (ARROWS[key]) acts.drag(view, { row: held, ...shifted(held, ARROWS[key], shiftKey ? LONG_STEP : STEP) });
    return key in ARROWS;
  }

  view.element.addEventListener("keydown", (event) => {
    if (!view.holdsPoints || !view.eye || event.altKey || event.metaKey || event.ctrlKey) return;
    const handle = event.target.closest("[data-handle]");
    const isUsed = handle ? onHandle(event, handle) : view.surface.contains(event.target) && onPoint(event);
    if (!isUsed) return;
    event.preventDefault();
    event.stopPropagation();
  });
  // A click gives the focus to Bokeh's canvas, which has no name and keys of its own.
  view.surface.firstChild.addEventListener("focusin", () => view.surface.focus({ preventScroll: true }));
  view.surface.addEventListener("focusout", ({ relatedTarget }) => view.surface.contains(relatedTarget) || acts.point(view, null));
  view.element.addEventListener("click", ({ target }) => target.dataset.handle && acts.pick(view, Number(target.dataset.handle)));
}

// Each named dot that can be dragged has a button over it, for Tab and the arrow keys.
export function placeHandles(view) {
  const dots = view.drawing.drag ? view.drawing.dots.filter((dot) => dot.name && dot.row != null) : [];
  const handles = [...view.element.querySelectorAll("[data-handle]")];
  for (const spare of handles.splice(dots.length)) spare.remove();
  dots.forEach((dot, n) => {
    const handle = handles[n] ?? view.overlay.appendChild(Object.assign(document.createElement("button"), { type: "button" }));
    const { x, y } = pointAt(view.pixels, dot.row);
    if (handle.dataset.handle !== String(dot.row) || handle.dataset.name !== dot.name) {
      Object.assign(handle.dataset, { handle: dot.row, name: dot.name });
      handle.setAttribute("aria-label", `Move ${dot.name} with the arrow keys`);
    }
    handle.style.translate = `${x + view.canvas.frame.left}px ${y}px`;
  });
}
