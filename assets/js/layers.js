// The marks of a drawing as the columns of a Bokeh plot. The server has chosen each label's side.

const columns = (rows, readers) => Object.fromEntries(Object.entries(readers).map(([name, read]) => [name, rows.map(read)]));
const place = { x: (part) => part.x, y: (part) => part.y };
const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

// A named dot that is no point of the data goes by its place.
const pointOf = (mark) => mark.row ?? `${mark.x} ${mark.y}`;

// Named dots grow to hold their names, as far as their nearest others leave them room. A size must not seem to
// mean something, so all get the same, unless the learner is moving them about.
function sizeDots(dots, eye, look, cloudSize, areHandled) {
  const named = dots.filter((dot) => dot.name).map((dot) => ({ dot, at: eye.pixel(dot.x, dot.y) }));
  const [full, least] = [look.namedDot * look.font, 0.8 * look.namedDot * look.font];
  const points = new Map();
  for (const dot of dots) if (dot.tip && dot.row != null) points.set(dot.row, { size: dot.size * look.scale });
  const rooms = named.map((one) => Math.min(...named.map((other) => (other === one ? Infinity : apart(one.at, other.at)))));
  const allFit = named.every(({ dot }) => dot.name.length <= look.longestInside && dot.marker === "circle");
  for (const [n, { dot }] of named.entries()) {
    const room = areHandled ? rooms[n] : Math.min(...rooms);
    const holdsName = room >= least && allFit;
    const small = Math.max(dot.size * look.scale, Math.min(room, 0.6 * full));
    points.set(pointOf(dot), { size: holdsName ? Math.min(full, room) : small, holdsName });
  }
  const sized = dots.map((dot) => {
    const own = points.get(pointOf(dot))?.size;
    if (dot.surrounds) return { ...dot, size: dot.size * look.scale + (own ?? cloudSize) };
    return { ...dot, size: dot.name ? own : dot.size * look.scale };
  });
  return { sized, points };
}

// Turning and playing can bring labels together. One then swings round its dot, or as a last resort is left out.
function writeLabels(labels, dots, points, eye, look) {
  const [written, font] = [[], look.font];
  const namedDots = dots
    .filter((dot) => dot.name)
    .map((dot) => ({ at: eye.pixel(dot.x, dot.y), halfWidth: dot.size / 3, halfHeight: dot.size / 3 }));
  const holdsName = (label) => label.is_name && points.get(pointOf(label)).holdsName;
  for (const label of [...labels.filter(holdsName), ...labels.filter((label) => !holdsName(label))]) {
    const at = eye.pixel(label.x, label.y);
    if (at.x < 0 || at.y < 0 || at.x > eye.width || at.y > eye.height) continue;
    const [halfWidth, halfHeight] = [(look.letterWidth * font * label.text.length) / 2, font / 2];
    if (holdsName(label)) {
      const size = (points.get(pointOf(label)).size / look.namedDot) * (label.text.length > 2 ? 0.8 : 1);
      written.push({ ...label, color: look.colors.paper, size, dx: 0, dy: 0.5, at, halfWidth, halfHeight, isInside: true });
      continue;
    }
    const own = label.is_name || label.row != null ? dots.filter((dot) => pointOf(dot) === pointOf(label)) : [];
    const gap = Math.max(label.gap * look.scale, ...own.map((dot) => dot.size / 2 + 2));
    const within = (value, half, length) => Math.min(length - half, Math.max(half, value));
    const beside = ([right, down]) => ({
      x: within(at.x + right * (gap + halfWidth), halfWidth, eye.width),
      y: within(at.y + down * (gap + halfHeight), halfHeight, eye.height),
    });
    const misses = (spot) => (other) =>
      Math.abs(other.at.x - spot.x) >= other.halfWidth + halfWidth || Math.abs(other.at.y - spot.y) >= other.halfHeight + halfHeight;
    const [right, down] = label.side;
    const sides = [[right, down], [-down, right], [down, -right], [-right, -down]];
    const spots = sides.map(beside).filter((spot) => written.every(misses(spot)));
    const spot = spots.find((each) => namedDots.every(misses(each))) ?? spots[0];
    if (spot) written.push({ ...label, size: font, dx: spot.x - at.x, dy: spot.y - at.y, at: spot, halfWidth, halfHeight });
  }
  return written;
}

function arrowheads(lines, eye, look) {
  return lines.flatMap(({ x, y, color, width, arrow }) => {
    if (!arrow) return [];
    const [tail, before, tip] = [0, -2, -1].map((n) => eye.pixel(x.at(n), y.at(n)));
    if (apart(tip, tail) < 5) return [];
    const angle = Math.atan2(before.y - tip.y, tip.x - before.x) - Math.PI / 2;
    return [{ x: x.at(-1), y: y.at(-1), color, size: (6 + 2 * width) * look.scale, marker: "triangle", angle }];
  });
}

// Lines from a picture keep off it, and off the picture that they reach.
export function clearOf(lines, eye, radius) {
  return lines.flatMap((line) => {
    if (!line.rows) return line;
    const share = radius / apart(eye.pixel(line.x[0], line.y[0]), eye.pixel(line.x[1], line.y[1]));
    const trimmed = ([from, to]) => [from + share * (to - from), to - 0.8 * share * (to - from)];
    return share < 0.5 ? { ...line, x: trimmed(line.x), y: trimmed(line.y) } : [];
  });
}

export function layersOf(marks, eye, look, cloudSize, areHandled) {
  const { sized, points } = sizeDots(marks.dots, eye, look, cloudSize, areHandled);
  const labels = writeLabels(marks.labels, sized, points, eye, look);
  return {
    lines: columns(marks.lines, {
      ...place,
      color: (line) => look.color(line.color),
      width: (line) => line.width * look.scale,
      dash: (line) => (line.dashed ? `${Math.round(5 + line.width)} 5` : "solid"),
    }),
    dots: columns([...arrowheads(marks.lines, eye, look), ...sized], {
      ...place,
      fill: (dot) => (dot.hollow ? null : look.color(dot.color)),
      edge: (dot) => (dot.hollow ? look.color(dot.color) : dot.angle != null || dot.surrounds ? null : look.paper),
      width: (dot) => (dot.hollow ? 2 : dot.name ? 1.5 : 0.75) * look.scale,
      marker: (dot) => dot.marker,
      size: (dot) => dot.size,
      angle: (dot) => dot.angle ?? 0,
    }),
    labels: columns(labels, {
      ...place,
      text: (label) => label.text,
      color: (label) => look.color(label.color),
      backing: (label) => (cloudSize && !label.isInside ? `${look.paper}d8` : null),
      size: (label) => `${Math.round(label.size)}px`,
      dx: (label) => label.dx,
      dy: (label) => label.dy,
    }),
  };
}
