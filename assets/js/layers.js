// Turn a drawing into the columns of a Bokeh plot: turn it, fit it to its frame, and place its labels.
import { pictureOf } from "./cloud.js";

const SIDES = [[0, 1], [0, -1], [1, 0], [-1, 0], [0.8, -0.8], [-0.8, -0.8], [0.8, 0.8], [-0.8, 0.8]];
const [LABEL, OUTSIDE] = [100, 10_000]; // The cost of covering a label, and of leaving the frame
const LETTER = { width: 7.4, height: 12 };

// The drawing as it stands at one moment of playback
function played(drawing, cloud, { positions, frame, steps, losses }) {
  if (drawing.plays === "losses") {
    const [x, y] = [steps, losses].map((values) => values.slice(0, frame + 1));
    const dots = [{ ...drawing.dots[0], x: x.at(-1), y: y.at(-1) }];
    return [{ ...drawing, lines: [{ ...drawing.lines[0], x, y }], dots }, cloud];
  }
  const at = (row, axis) => positions[2 * row + axis];
  const moved = (parts) => parts.filter((p) => p.row != null).map((p) => ({ ...p, x: at(p.row, 0), y: at(p.row, 1) }));
  const lines = drawing.lines
    .filter((line) => line.rows)
    .map((line) => ({ ...line, x: line.rows.map((row) => at(row, 0)), y: line.rows.map((row) => at(row, 1)) }));
  const [x, y] = [0, 1].map((axis) => cloud?.x.map((_, row) => at(row, axis)));
  return [{ ...drawing, dots: moved(drawing.dots), labels: moved(drawing.labels), lines }, cloud && { ...cloud, x, y }];
}

function turned(drawing, cloud, { yaw, pitch }) {
  const [cosYaw, sinYaw, cosPitch, sinPitch] = [Math.cos(yaw), Math.sin(yaw), Math.cos(pitch), Math.sin(pitch)];
  const across = (x, y) => x * cosYaw + y * sinYaw;
  const up = (x, y, z) => z * cosPitch + (y * cosYaw - x * sinYaw) * sinPitch;
  const one = (p) => ({ ...p, x: across(p.x, p.y), y: up(p.x, p.y, p.z) });
  const many = (p) => ({ ...p, x: p.x.map((x, n) => across(x, p.y[n])), y: p.x.map((x, n) => up(x, p.y[n], p.z[n])) });
  const { dots, labels, lines } = drawing;
  return [{ ...drawing, dots: dots.map(one), labels: labels.map(one), lines: lines.map(many) }, cloud && many(cloud)];
}

function extent(drawing, cloud, axis) {
  let [low, high] = [Infinity, -Infinity];
  const all = [cloud?.[axis], drawing[`${axis}_span`], drawing.dots.map((dot) => dot[axis]), ...drawing.lines.map((l) => l[axis])];
  for (const values of all) for (const value of values ?? []) [low, high] = [Math.min(low, value), Math.max(high, value)];
  return { middle: low / 2 + high / 2, half: Math.max(high / 2 - low / 2, 1e-9 * Math.abs(low)) };
}

// Pixels for the widest number on the y axis. Bokeh does not widen a plot's border when its ticks grow.
export function tickRoom(drawing, cloud) {
  const { middle, half } = extent(drawing, cloud, "y");
  const whole = Math.log10(Math.abs(middle) + half + 1);
  const decimals = half && half < 5 ? 1.5 - Math.floor(Math.log10(half)) : 0;
  return 7 + 7 * Math.min(9, Math.ceil(whole) + decimals + (middle < half ? 0.5 : 0));
}

// Units for each pixel on both axes, and what lies at the middle of the frame
function fitted(drawing, cloud, width, height, zoom) {
  const [x, y] = ["x", "y"].map((axis) => extent(drawing, cloud, axis));
  const pad = drawing.equal && drawing.labels.length ? 26 : 9;
  const across = x.half / Math.max(8, width / 2 - (drawing.labels.length ? Math.max(pad, 16) : pad));
  const up = y.half / Math.max(8, height / 2 - pad);
  const both = (Math.max(across, up) || 0.02) / zoom;
  const middle = zoom > 1 ? drawing.labels[0] : { x: x.middle, y: y.middle };
  return { x: middle.x, y: middle.y, across: drawing.equal ? both : across || 0.02, up: drawing.equal ? both : up || 0.02 };
}

// Each label takes the side on which it is inside the frame and covers least.
function placeLabels(drawing, pixel, width, height) {
  const taken = drawing.dots.map((dot) => ({ ...pixel(dot.x, dot.y), w: dot.size, h: dot.size, cost: LABEL / 2 }));
  for (const { x, y } of drawing.lines.slice(0, 40)) {
    for (let n = 1; n < x.length; n++) {
      const [from, to] = [pixel(x[n - 1], y[n - 1]), pixel(x[n], y[n])];
      const count = Math.min(50, Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / 12));
      for (let t = 0; t < 1; t += 1 / count) {
        taken.push({ x: from.x + t * (to.x - from.x), y: from.y + t * (to.y - from.y), w: 2, h: 2, cost: 0.3 });
      }
    }
  }
  return drawing.labels.flatMap((label) => {
    const [at, w, h] = [pixel(label.x, label.y), LETTER.width * label.text.length, LETTER.height];
    const boxes = SIDES.map(([right, down]) => {
      const [dx, dy] = [right * (label.gap + w / 2), down * (label.gap + h / 2)];
      const [x, y] = [at.x + dx, at.y + dy];
      let cost = x < w / 2 || x > width - w / 2 || y < h / 2 || y > height - h / 2 ? OUTSIDE : 0;
      for (const t of taken) if (Math.abs(t.x - x) < (t.w + w) / 2 && Math.abs(t.y - y) < (t.h + h) / 2) cost += t.cost;
      return { x, y, w, h, dx, dy, cost };
    });
    const best = boxes.reduce((a, b) => (b.cost < a.cost ? b : a));
    // A point's name is left out rather than written over another, or over two dots. Pointing at its dot still tells it.
    if (best.cost % OUTSIDE >= LABEL && label.row != null && label !== drawing.labels[0]) return [];
    taken.push({ ...best, cost: LABEL });
    return { ...label, dx: best.dx, dy: best.dy };
  });
}

function arrowheads(lines, pixel) {
  return lines.flatMap(({ x, y, color, width, arrow }) => {
    if (!arrow) return [];
    const [tail, before, tip] = [0, -2, -1].map((n) => pixel(x.at(n), y.at(n)));
    if (Math.hypot(tip.x - tail.x, tip.y - tail.y) < 5) return [];
    const angle = Math.atan2(before.y - tip.y, tip.x - before.x) - Math.PI / 2;
    return [{ x: x.at(-1), y: y.at(-1), color, size: 6 + 1.3 * width, marker: "triangle", angle }];
  });
}

const columns = (rows, readers) => Object.fromEntries(Object.entries(readers).map(([name, read]) => [name, rows.map(read)]));
const place = { x: (part) => part.x, y: (part) => part.y };

export function layOut(view, moment, width, height) {
  let { drawing, cloud } = view;
  if (moment) [drawing, cloud] = played(drawing, cloud, moment);
  if (drawing.turnable) [drawing, cloud] = turned(drawing, cloud, view);
  const fit = fitted(drawing, cloud, width, height, view.zoom);
  const pixel = (x, y) => ({ x: width / 2 + (x - fit.x) / fit.across, y: height / 2 - (y - fit.y) / fit.up });
  const range = (middle, reach) => ({ start: middle - reach, end: middle + reach });
  const [xRange, yRange] = [range(fit.x, (fit.across * width) / 2), range(fit.y, (fit.up * height) / 2)];
  const labels = placeLabels(drawing, pixel, width, height);
  // Bokeh throws if its text layer shrinks while it is painting, so blanks fill it up.
  view.mostLabels = Math.max(view.mostLabels ?? 0, labels.length);
  while (labels.length < view.mostLabels) labels.push({ x: NaN, y: NaN, text: "", color: "black", dx: 0, dy: 0 });

  return {
    xRange,
    yRange,
    layers: {
      cloud: columns(cloud ? [cloud] : [], {
        x: () => xRange.start,
        y: () => yRange.start,
        dw: () => fit.across * width,
        dh: () => fit.up * height,
        image: () => pictureOf(cloud, cloud.size * view.zoom ** 0.25, pixel, width, height),
      }),
      lines: columns(drawing.lines, {
        ...place,
        color: (line) => line.color,
        width: (line) => line.width,
        dash: (line) => (line.dashed ? "7 4" : "solid"),
      }),
      dots: columns([...drawing.dots, ...arrowheads(drawing.lines, pixel)], {
        ...place,
        fill: (dot) => (dot.hollow ? null : dot.color),
        edge: (dot) => (dot.hollow ? dot.color : "#ffffff"),
        width: (dot) => (dot.hollow ? 1.75 : 0.75),
        marker: (dot) => dot.marker,
        size: (dot) => dot.size,
        angle: (dot) => dot.angle ?? 0,
      }),
      labels: columns(labels, {
        ...place,
        text: (label) => label.text,
        color: (label) => label.color,
        backing: () => (cloud ? "#ffffffd0" : null),
        dx: (label) => label.dx,
        dy: (label) => label.dy,
      }),
    },

    nearest(x, y, reach) {
      let found = null;
      const consider = (dotX, dotY, describe) => {
        const at = pixel(dotX, dotY);
        const apart = Math.hypot(at.x - x, at.y - y);
        if (apart < reach) [reach, found] = [apart, describe()];
      };
      for (const dot of drawing.dots) if (dot.tip) consider(dot.x, dot.y, () => dot);
      cloud?.tips.forEach((tip, row) => consider(cloud.x[row], cloud.y[row], () => ({ row, tip, picture: cloud.pictures[row] })));
      return found;
    },
  };
}
