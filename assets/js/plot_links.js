// The buttons that the server puts round a plot: the labels of its key, and Morph.
import { areSameRows } from "./plot_arrays.js";

const MORPH = 2200; // milliseconds

function rowsOfLabel({ drawing, parts }, style) {
  if (drawing.cloud) return [...parts.style.keys()].filter((row) => parts.style[row] === style);
  const { color, marker } = drawing.key.entries.find((entry) => entry.style === style);
  const isLabelled = (dot) => dot.tip && dot.row != null && dot.color === color && dot.marker === marker;
  return drawing.dots.filter(isLabelled).map((dot) => dot.row);
}

export function listenToLinks(lab, views, acts) {
  const buttonOf = (view) => lab.root.querySelector(`[data-morphs="${view.name}"]`);

  // A map's points go to their places on the current map, or come back.
  function morph(view, goes) {
    const { places, box } = views.get("map").flat;
    view.standIn = goes ? { places, box, isOtherMap: true } : null;
    view.camera = null;
    view.glideFor(MORPH, "evenly");
    view.redraw();
    buttonOf(view)?.setAttribute("aria-pressed", String(goes));
  }

  // A label selects its points, and at the next press lets them go.
  function selectLabel(view, style) {
    const rows = rowsOfLabel(view, style);
    acts.select(view, areSameRows(rows, view.selection) ? [] : rows);
  }

  lab.root.addEventListener("click", ({ target }) => {
    const { morphs, labels, style } = target.closest("button")?.dataset ?? {};
    if (morphs) morph(views.get(morphs), !views.get(morphs).standIn);
    if (labels) selectLabel(views.get(labels), Number(style));
  });

  // A morph lasts for as long as its button and the map that it went to.
  lab.on("shown", () => {
    for (const view of views.values()) {
      if (!view.standIn?.isOtherMap) continue;
      if (buttonOf(view) && view.standIn.places === views.get("map").parts.places) {
        buttonOf(view).setAttribute("aria-pressed", "true");
      } else morph(view, false);
    }
  });
}
