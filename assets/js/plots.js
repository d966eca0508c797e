// Keep one plot for each drawing that the server sends, link those of the same points, and send their gestures.
import { createPlayback } from "./playback.js";
import { areSameRows, packRows, READERS } from "./plot_arrays.js";
import { addButtons } from "./plot_buttons.js";
import { showFitsAsTheyRun } from "./plot_fitting.js";
import { listenToPointer } from "./plot_gestures.js";
import { keysOf, listenToKeys, placeHandles } from "./plot_keys.js";
import { listenToLinks } from "./plot_links.js";
import { Pictures } from "./plot_pictures.js";
import { createPointing } from "./plot_pointing.js";
import { PlotView } from "./plot_view.js";

export function createPlots(lab) {
  const views = new Map();
  const shownViews = () => [...views.values()].filter((view) => view.isShown);
  const linkedTo = (view) => shownViews().filter((other) => other.drawing.rows_of === view.drawing.rows_of);
  const pointing = createPointing(lab, shownViews);
  const playback = createPlayback(lab, shownViews);
  const sheets = new Map(); // The pictures of a sheet are loaded once, however many plots show them.
  let loading = 0;
  let toldRow = null;

  // What a gesture means, whether the pointer or the keyboard makes it
  const acts = {
    pointAtRow: pointing.atRow,

    point(view, pixel) {
      const row = pointing.at(view, pixel);
      if (row == null || row === toldRow || !view.drawing.hover || !view.drawing.pickable) return;
      toldRow = row;
      lab.send({ do: "point_at", row });
    },

    pick(view, row) {
      pointing.atRow(view, row);
      view.element.querySelector(`[data-handle="${row}"]`)?.focus({ preventScroll: true });
      if (view.drawing.pickable && view.drawing.tap) lab.send({ do: "pick", row });
    },

    select(view, rows) {
      if (!view.drawing.pickable) return;
      for (const other of linkedTo(view)) {
        other.lassoed = rows;
        other.redraw();
      }
      lab.send({ do: "select", rows: packRows(rows) });
    },

    draw(view, { x, y }) {
      view.keepStill();
      lab.send({ do: "draw", x, y });
    },

    drag(view, held) {
      if (!view.drawing.drag) return; // The step may have ended under the hand.
      const isOnLine = view.drawing.axes === "x";
      view.held = isOnLine ? { ...held, y: view.flat.places[2 * held.row + 1] } : held;
      view.keepStill();
      lab.send({ do: "drag", on: view.drawing.drag, row: held.row, x: held.x, y: view.held.y });
    },

    drop(view) {
      if (!view.held) return;
      view.element.querySelector(`[data-handle="${view.held.row}"]`)?.focus({ preventScroll: true });
      view.held.isUnderHand = false;
      if (lab.settled) catchUp();
    },
  };

  function createView(name) {
    const view = new PlotView(lab, name);
    view.addEventListener("built", () => listenToPointer(view, acts));
    view.addEventListener("drawn", () => {
      placeHandles(view);
      pointing.ring(view);
    });
    listenToKeys(view, acts);
    addButtons(view, acts, shownViews);
    lab.mount(`plot:${name}`, view.element);
    return view;
  }

  // A plot of points is worked with keys; any other is a picture.
  function introduce(view, before) {
    const { surface, drawing, holdsPoints } = view;
    surface.setAttribute("role", holdsPoints ? "application" : "img");
    surface.setAttribute("aria-label", drawing.description);
    surface.setAttribute("aria-description", keysOf(view));
    if (holdsPoints) surface.tabIndex = 0;
    else surface.removeAttribute("tabindex");
    if (drawing.lasso !== before?.lasso) view.lassoes = drawing.lasso;
  }

  async function loadPictures(view, points) {
    view.pictures = null;
    if (!points?.pictures) return;
    const key = points.pictures.sheet && `${points.pictures.sheet} ${points.names}`;
    if (!key || !sheets.has(key)) sheets.set(key, Pictures.load(lab, points));
    loading++;
    const pictures = await sheets.get(key).finally(() => loading--);
    if (view.parts.points !== points) return;
    view.pictures = pictures;
    view.redraw();
  }

  lab.on("part", ({ kind, key, value }) => {
    if (!(kind in READERS)) return;
    if (!views.has(key)) views.set(key, createView(key));
    const view = views.get(key);
    const before = view.drawing;
    view.take(kind, value && READERS[kind](value));
    if (kind === "plot") introduce(view, before);
    if (kind === "points") loadPictures(view, view.parts.points);
  });

  // The server has answered every gesture, so its own drawing takes over.
  function catchUp() {
    for (const view of views.values()) {
      if (view.lassoed && !areSameRows(view.lassoed, view.parts.selection ?? [])) view.redraw();
      view.lassoed = null;
      if (!view.held || view.held.isUnderHand) continue;
      view.held = null;
      if (!view.zooms) view.camera = null;
      view.redraw();
    }
  }
  lab.on("settled", catchUp);

  listenToLinks(lab, views, acts);
  lab.on("shown", () => {
    playback.follow();
    for (const view of shownViews()) if (view.outdated) view.draw();
    pointing.check();
  });

  function restyle() {
    for (const view of views.values()) {
      view.paper = null;
      view.redraw();
    }
  }
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", restyle, { signal: lab.signal });
  lab.signal.addEventListener("abort", () => {
    for (const view of views.values()) view.canvas?.remove();
  });
  showFitsAsTheyRun(lab, () => views.get("map"));

  return {
    playback,
    get: (name) => views.get(name),
    get drawn() {
      return !loading && shownViews().every((view) => view.isStill && !view.surface.classList.contains("waiting"));
    },
  };
}
