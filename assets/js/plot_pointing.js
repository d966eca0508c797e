// The point under the pointer: a ring on every plot of the same points, its name, and its nearest neighbors.
import { pointAt } from "./plot_geometry.js";

const REACH = 12;
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

export function createPointing(lab, shownViews) {
  const tip = lab.root.appendChild(element("div", { className: "plot-tip", hidden: true, ariaHidden: "true" }));
  const spoken = lab.root.appendChild(element("p", { className: "unseen", ariaLive: "polite" }));
  let pointed = null; // {view, row}

  function neighborsOf(view, row) {
    const { neighbors } = view.parts;
    const each = neighbors ? neighbors.length / (view.pixels.length / 2) : 0;
    return each ? [...neighbors.subarray(row * each, (row + 1) * each)] : [];
  }

  function nameOf({ drawing, parts }, row) {
    if (!drawing.cloud) return drawing.dots.find((dot) => dot.row === row && dot.tip)?.tip ?? "";
    const label = drawing.key.entries.find((entry) => entry.style === parts.style[row])?.name;
    const name = parts.points?.names[row] ?? "";
    return [/^\d+$/.test(name) ? `Point ${name}` : name, label].filter(Boolean).join(" · ");
  }

  function pictureOf(view, row) {
    const [color] = view.drawing.cloud.styles[view.parts.style[row]];
    return view.pictures.canvas(row, view.look.color(color.slice(0, 7)));
  }

  function ring(view) {
    const isLinked = pointed && view.eye && view.drawing.rows_of === pointed.view.drawing.rows_of;
    const rows = isLinked ? [pointed.row, ...neighborsOf(view, pointed.row)] : [];
    const rings = [...view.overlay.querySelectorAll(".plot-ring")];
    for (const spare of rings.splice(rows.length)) spare.remove();
    rows.forEach((row, n) => {
      const mark = rings[n] ?? view.overlay.appendChild(element("span", { className: n ? "plot-ring near" : "plot-ring" }));
      const { x, y } = pointAt(view.pixels, row);
      const own = view.large ? 2 * view.large.size : (view.drawing.cloud ? 16 : 40) * view.look.scale;
      const size = n ? 6 : own;
      if (!n && mark.dataset.row !== String(row)) {
        mark.dataset.row = row;
        mark.replaceChildren(...(view.large ? [pictureOf(view, row)] : []));
      }
      mark.style.cssText = `translate: ${x + view.canvas.frame.left}px ${y}px; --size: ${size}px`;
    });
  }

  function placeTip(view, { x, y }) {
    tip.hidden = false;
    const box = view.surface.getBoundingClientRect();
    const [left, top] = [box.left + view.canvas.frame.left + x, box.top + y];
    const gap = 10 + (view.large?.size ?? 12);
    const fitsBelow = top + gap + tip.offsetHeight < innerHeight;
    tip.style.left = `${Math.max(4, Math.min(left + 18, innerWidth - tip.offsetWidth - 4))}px`;
    tip.style.top = `${fitsBelow ? top + gap : top - gap - tip.offsetHeight}px`;
  }

  // The neighbors go in the page's own strip if it has one, and else in the tip.
  function describe(view, row) {
    tip.replaceChildren(element("span", { textContent: nameOf(view, row) }));
    if (!view.pictures) return;
    const pictures = [row, ...neighborsOf(view, row)].map((each) => pictureOf(view, each));
    const strip = lab.root.querySelector(".neighbor-strip .pictures");
    if (strip) return strip.replaceChildren(...pictures);
    tip.append(element("div", { className: "pictures" }));
    tip.lastChild.append(...pictures);
  }

  function atRow(view, row, isSpoken = false) {
    const isNew = row !== (pointed?.row ?? null) || (pointed && view !== pointed.view);
    pointed = row == null ? null : { view, row };
    if (isNew) shownViews().forEach(ring);
    tip.hidden = true;
    if (row == null) return;
    if (isNew) describe(view, row);
    if (isSpoken) spoken.textContent = nameOf(view, row);
    // A dot that bears its name needs no tip.
    if (view.drawing.cloud || view.drawing.dots.some((dot) => dot.row === row && dot.tip && !view.writes(dot.name))) {
      placeTip(view, pointAt(view.pixels, row));
    }
  }

  return {
    ring,
    atRow,

    // Returns the row that it found, if any.
    at(view, pixel) {
      const row = pixel && view.eye ? view.rowAt(pixel) : null;
      atRow(view, row);
      if (row != null || !pixel || !view.eye) return row;
      const isNear = ({ x, y }) => Math.hypot(x - pixel.x, y - pixel.y) < REACH;
      const dot = view.flat.dots.find((each) => each.tip && each.row == null && isNear(view.eye.pixel(each.x, each.y)));
      if (dot) {
        tip.textContent = dot.tip;
        placeTip(view, pixel);
      }
      return null;
    },

    // What was pointed at may be gone from the next screen.
    check() {
      if (!pointed) return;
      const { view, row } = pointed;
      if (!view.isShown || row >= view.pixels.length / 2) atRow(view, null);
    },
  };
}
