// Where things are on a plot. Places come as one array, x and y for each point in turn.

// A camera is the place at the middle of the frame, and the units for each pixel across and up.
// The box keeps clear of the part on the left that is `covered`, and moves aside only as far as that needs.
export function cameraOn([left, right, bottom, top], { width, height, covered = 0 }, equal, margin) {
  const [x, y] = [left / 2 + right / 2, bottom / 2 + top / 2];
  let across = Math.max(right - left, 1e-9 * Math.abs(x)) / Math.max(16, width - covered - 2 * margin);
  let up = Math.max(top - bottom, 1e-9 * Math.abs(y)) / Math.max(16, height - 2 * margin);
  if (equal) across = up = Math.max(across, up);
  const aside = Math.max(0, across * (covered + margin - width / 2) + (right - left) / 2);
  return { x: covered ? x - aside : x, y, across: across || 0.02, up: up || 0.02 };
}

export function lens(camera, { width, height }) {
  const { x, y, across, up } = camera;
  return {
    ...camera,
    width,
    height,
    shown: [x - (across * width) / 2, x + (across * width) / 2, y - (up * height) / 2, y + (up * height) / 2],
    pixel: (atX, atY) => ({ x: width / 2 + (atX - x) / across, y: height / 2 - (atY - y) / up }),
    place: (right, down) => ({ x: x + (right - width / 2) * across, y: y - (down - height / 2) * up }),
    pixels(places) {
      const pixels = new Float32Array(places.length);
      for (let n = 0; n < places.length; n += 2) {
        pixels[n] = width / 2 + (places[n] - x) / across;
        pixels[n + 1] = height / 2 - (places[n + 1] - y) / up;
      }
      return pixels;
    },
  };
}

export const pointAt = (places, row) => ({ x: places[2 * row], y: places[2 * row + 1] });

export function between(from, to, share) {
  const mixed = new to.constructor(to.length);
  for (let n = 0; n < to.length; n++) mixed[n] = from[n] + share * (to[n] - from[n]);
  return mixed;
}

// The marks of a drawing on the flat page, with the place of each of its points.
export function flatten(drawing, cloudPlaces, turn) {
  const { dots, lines, labels, box } = drawing;
  const flat = drawing.turnable ? turned(drawing, cloudPlaces, turn) : { dots, lines, labels, box, places: cloudPlaces };
  if (drawing.cloud) return flat;
  const places = [];
  for (const dot of flat.dots) if (dot.row != null) [places[2 * dot.row], places[2 * dot.row + 1]] = [dot.x, dot.y];
  return { ...flat, places: Float64Array.from(places) };
}

function turned(drawing, cloudPlaces, { yaw, pitch }) {
  const [cosYaw, sinYaw, cosPitch, sinPitch] = [Math.cos(yaw), Math.sin(yaw), Math.cos(pitch), Math.sin(pitch)];
  const across = (x, y) => x * cosYaw + y * sinYaw;
  const up = (x, y, z) => z * cosPitch + (y * cosYaw - x * sinYaw) * sinPitch;
  const one = (mark) => ({ ...mark, x: across(mark.x, mark.y), y: up(mark.x, mark.y, mark.z) });
  const many = ({ x, y, z, ...line }) => ({
    ...line,
    x: x.map((_, n) => across(x[n], y[n])),
    y: x.map((_, n) => up(x[n], y[n], z[n])),
  });
  const count = (cloudPlaces?.length ?? 0) / 3;
  const places = new Float64Array(2 * count);
  for (let row = 0; row < count; row++) {
    const x = cloudPlaces[3 * row];
    const y = cloudPlaces[3 * row + 1];
    places[2 * row] = across(x, y);
    places[2 * row + 1] = up(x, y, cloudPlaces[3 * row + 2]);
  }
  const pivot = { x: across(...drawing.pivot), y: up(...drawing.pivot) };
  return { dots: drawing.dots.map(one), labels: drawing.labels.map(one), lines: drawing.lines.map(many), places, pivot };
}

// How far points that turn reach from their pivot. It never falls back, so the picture does not pulse.
export function reachFrom(pivot, places, before) {
  const reach = { ...before };
  for (let n = 0; n < places.length; n += 2) {
    reach.x = Math.max(reach.x, Math.abs(places[n] - pivot.x));
    reach.y = Math.max(reach.y, Math.abs(places[n + 1] - pivot.y));
  }
  return reach;
}

// The marks that are true of other steps too
export function lasting({ dots, lines, labels }) {
  return { dots: dots.filter((dot) => !dot.momentary), lines: lines.filter((line) => !line.momentary), labels };
}

// The marks with their points moved. While all points move, marks that belong to none are left out.
export function following(marks, placeOf, keepsOthers) {
  const moved = (parts) =>
    parts.flatMap((part) => (part.row != null ? { ...part, ...placeOf(part.row) } : keepsOthers ? part : []));
  const lines = marks.lines.flatMap((line) => {
    if (!line.rows) return keepsOthers ? line : [];
    const ends = line.rows.map(placeOf);
    return { ...line, x: ends.map((end) => end.x), y: ends.map((end) => end.y) };
  });
  return { dots: moved(marks.dots), labels: moved(marks.labels), lines };
}

// The row that costs least, of all or of the given ones; null if every cost is infinite.
export function cheapest(pixels, from, cost, rows = null) {
  let [found, least] = [null, Infinity];
  for (let n = 0; n < (rows ? rows.length : pixels.length / 2); n++) {
    const row = rows ? rows[n] : n;
    const price = cost(pixels[2 * row] - from.x, pixels[2 * row + 1] - from.y);
    if (price < least) [found, least] = [row, price];
  }
  return found;
}

export function nearest(pixels, from, reach, rows = null) {
  const squared = (dx, dy) => (dx * dx + dy * dy <= reach * reach ? dx * dx + dy * dy : Infinity);
  return cheapest(pixels, from, squared, rows);
}

const NONE = [];

// A point is inside an outline if a line from it to the right crosses the outline an odd number of times.
export function rowsInside(pixels, outline) {
  const crossings = new Map(); // For each line of pixels, where the outline crosses it
  outline.forEach((to, n) => {
    const from = outline.at(n - 1);
    for (let y = Math.ceil(Math.min(from.y, to.y)); y < Math.max(from.y, to.y); y++) {
      if (!crossings.has(y)) crossings.set(y, []);
      crossings.get(y).push(from.x + ((y - from.y) / (to.y - from.y)) * (to.x - from.x));
    }
  });
  const rows = [];
  for (let row = 0; row < pixels.length / 2; row++) {
    let isInside = false;
    for (const x of crossings.get(Math.round(pixels[2 * row + 1])) ?? NONE) if (x > pixels[2 * row]) isInside = !isInside;
    if (isInside) rows.push(row);
  }
  return rows;
}
