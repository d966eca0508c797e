// While a large fit runs, show its points as they move, in place of the map that is on its way.
import { unpack } from "./plot_arrays.js";
import { PlotView } from "./plot_view.js";

const BETWEEN_REPORTS = 300; // milliseconds
const PLAIN = { dots: [], lines: [], labels: [], axes: "", equal: true, rows_of: "fitting" };

function boxRound(places) {
  const box = [Infinity, -Infinity, Infinity, -Infinity];
  places.forEach((value, n) => {
    const low = 2 * (n % 2);
    box[low] = Math.min(box[low], value);
    box[low + 1] = Math.max(box[low + 1], value);
  });
  return box;
}

export function showFitsAsTheyRun(lab, mapView) {
  let view = null;

  lab.on("frame", ({ busy, settled }) => {
    if (settled) view?.element.remove();
    if (!busy?.positions) return;
    const places = unpack({ type: "float32", bytes: busy.positions });
    const map = mapView()?.isShown ? mapView() : null;
    const keepsColors = map?.drawing.cloud && map.parts.style.length === places.length / 2;
    const cloud = keepsColors ? map.drawing.cloud : { size: 2.5, styles: [[lab.plotSetup.colors.source, "circle"]] };
    view ??= new PlotView(lab, "fitting");
    view.element.classList.add("fitting");
    view.element.inert = true;
    view.take("plot", { ...PLAIN, cloud, box: boxRound(places) });
    view.take("places", places);
    view.take("style", keepsColors ? map.parts.style : new Uint8Array(places.length / 2));
    view.glideFor(BETWEEN_REPORTS);
    const home = map?.element ?? lab.root;
    if (view.element.parentNode !== home) home.append(view.element);
    view.draw();
  });
}
