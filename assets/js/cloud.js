// Thousands of dots as one picture. Stamping their pixels is many times quicker than drawing a path for each.

const [DOT_OPACITY, RIM_OPACITY] = [0.9, 0.5];
const RIMMED = 5.5; // From this size on, a rim sets each dot off from those beneath it.
const SMALL_PICTURE = 0.32; // The strength of its color
const LEAST_CHOSEN = 3.5; // The least size of a selected dot
const stamps = new Map();

// One dot's ink, in a square of `side` pixels
function stamp(corners, size) {
  const name = `${corners} ${size.toFixed(1)}`;
  if (stamps.has(name)) return stamps.get(name);
  const side = Math.ceil(corners ? 1.25 * size : size);
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  pen.setTransform(size / 2, 0, 0, size / 2, side / 2, side / 2);
  if (corners) for (const corner of corners) pen.lineTo(...corner);
  else pen.arc(0, 0, 1, 0, 2 * Math.PI);
  pen.fill();
  const { data } = pen.getImageData(0, 0, side, side);
  stamps.set(name, { side, mask: Uint8Array.from({ length: side * side }, (_, n) => data[4 * n + 3]) });
  return stamps.get(name);
}

// A color such as #0b7a75 as one pixel holds it
const packed = (color) => parseInt(`ff${color.slice(5, 7)}${color.slice(3, 5)}${color.slice(1, 3)}`, 16) | 0;
const opacityOf = (color) => (color.length === 9 ? parseInt(color.slice(7), 16) / 255 : 1);

// `share` runs from 0 to 256. Red and blue lie a byte apart, so one multiplication serves both.
function mix(under, over, share) {
  const redAndBlue = Math.imul(over & 0xff00ff, share) + Math.imul(under & 0xff00ff, 256 - share);
  const green = (over & 0xff00) * share + (under & 0xff00) * (256 - share);
  return 0xff000000 | ((redAndBlue >>> 8) & 0xff00ff) | ((green >>> 8) & 0xff00);
}

class Raster {
  constructor(image, pixels, scale, paper) {
    [this.height, this.width] = image.shape;
    this.image = new Int32Array(image.buffer).fill(paper);
    Object.assign(this, { pixels, scale, paper });
  }

  shows(row, side) {
    const x = this.pixels[2 * row] * this.scale;
    const y = this.pixels[2 * row + 1] * this.scale;
    return x > -side && y > -side && x < this.width + side && y < this.height + side;
  }

  // A hairline between two points. At each step along it, the two pixels that it falls between share its ink.
  join(first, second, color, opacity) {
    const { image, width, height, pixels, scale } = this;
    const [x, y] = [pixels[2 * first] * scale - 0.5, pixels[2 * first + 1] * scale - 0.5];
    const [dx, dy] = [pixels[2 * second] * scale - 0.5 - x, pixels[2 * second + 1] * scale - 0.5 - y];
    const isSteep = Math.abs(dy) > Math.abs(dx);
    const [start, length, aside, slope] = isSteep ? [y, dy, x, dx / dy] : [x, dx, y, dy / dx];
    const [longest, widest, stride, sideStride] = isSteep ? [height, width, width, 1] : [width, height, 1, width];
    const end = Math.min(longest, Math.max(start, start + length));
    for (let along = Math.max(0, Math.ceil(Math.min(start, start + length))); along < end; along++) {
      const exact = aside + (along - start) * slope;
      const nearer = Math.floor(exact);
      if (nearer < 0 || nearer + 1 >= widest) continue;
      const at = along * stride + nearer * sideStride;
      image[at] = mix(image[at], color, Math.round(256 * opacity * (1 - exact + nearer)));
      image[at + sideStride] = mix(image[at + sideStride], color, Math.round(256 * opacity * (exact - nearer)));
    }
  }

  // A solid stamp hides what lies behind even its palest ink.
  print(row, mask, side, color, opacity, isSolid) {
    const { image, width, height, paper } = this;
    const left = Math.round(this.pixels[2 * row] * this.scale - side / 2);
    const top = Math.round(this.pixels[2 * row + 1] * this.scale - side / 2);
    const firstColumn = Math.max(0, -left);
    const endColumn = Math.min(side, width - left);
    const endLine = Math.min(side, height - top);
    const strength = Math.round(257 * opacity);
    for (let down = Math.max(0, -top); down < endLine; down++) {
      for (let across = firstColumn; across < endColumn; across++) {
        const ink = mask[down * side + across];
        if (!ink) continue;
        const at = (top + down) * width + left + across;
        const under = isSolid ? mix(image[at], paper, Math.min(256, 4 * ink)) : image[at];
        image[at] = mix(under, color, (ink * strength + 255) >> 8);
      }
    }
  }
}

// What a view has to paint. Its dots grow with the room, and as one zooms in.
export function cloudOf({ drawing, look, parts, pixels, zoom, holdsPoints, selection, large }) {
  const grown = holdsPoints ? Math.min(1.15, Math.max(0.9, look.room / 560)) * Math.max(1, zoom) ** 0.3 : 1;
  const size = Math.min(14, Math.max(1.5, drawing.cloud.size * grown)) * look.scale;
  const { style, edges, rival } = parts;
  return { ...drawing.cloud, pixels, size, style, selection, large, edges: edges ?? [], rival: rival ?? [] };
}

// Whether two clouds, or two of their parts, would be painted alike
export function areAlike(one, other) {
  if (one === other) return true;
  if (!one || !other || typeof one !== "object") return false;
  if ("length" in one) return one.length === other.length && one.every((part, n) => areAlike(part, other[n]));
  return one.constructor === Object && Object.keys(one).every((name) => areAlike(one[name], other[name]));
}

// Fill `image` with a cloud. `large` holds the pictures, their size, and the rows to draw at that size.
export function paintCloud(image, { pixels, style, styles, size, edges, unselected, selection, rival, large }, look, scale) {
  const raster = new Raster(image, pixels, scale, packed(look.paper));
  const count = pixels.length / 2;
  const pens = styles.map(([color, marker]) => ({
    ...stamp(look.shapes[marker], size * scale),
    chosen: stamp(look.shapes[marker], Math.max(size, LEAST_CHOSEN) * scale),
    color: packed(look.color(color)),
    opacity: opacityOf(color),
  }));
  const isChosen = new Uint8Array(count);
  for (const rows of [selection, rival]) for (const row of rows) isChosen[row] = 1;
  const others = selection.length + rival.length ? unselected : 1;
  const rim = stamp(null, (Math.max(size, LEAST_CHOSEN) + 2) * scale);
  const hasRims = size >= RIMMED && !large;
  const smallSide = large && Math.round(large.smallSize * scale);

  // What is in the background gets a paler color, not a clearer one, or a crowd would add up to full strength.
  function point(row, strength) {
    const pen = pens[style[row]];
    const color = mix(raster.paper, pen.color, Math.round(256 * strength));
    if (smallSide) {
      if (raster.shows(row, smallSide)) raster.print(row, large.pictures.mask(row, smallSide), smallSide, color, 1, false);
      return;
    }
    if (hasRims && !isChosen[row]) raster.print(row, rim.mask, rim.side, raster.paper, RIM_OPACITY * pen.opacity, false);
    const { mask, side } = isChosen[row] ? pen.chosen : pen;
    raster.print(row, mask, side, color, DOT_OPACITY * pen.opacity, false);
  }

  const faint = packed(look.color(look.colors.faint));
  for (let n = 0; n < edges.length; n += 3) raster.join(edges[n], edges[n + 1], faint, 0.15 + (0.85 * edges[n + 2]) / 100);

  const usual = large ? Math.max(SMALL_PICTURE, unselected) * others ** 0.5 : others;
  for (let row = 0; row < count; row++) if (!isChosen[row] && !style[row]) point(row, usual);
  for (let row = 0; row < count; row++) if (!isChosen[row] && style[row]) point(row, usual);
  for (const [rows, name] of [[rival, "accent"], [selection, "ink"]]) {
    const color = packed(look.color(look.colors[name]));
    const isOutlined = !large && (rows === rival || size >= RIMMED || unselected > 0.5);
    for (const row of isOutlined ? rows : []) raster.print(row, rim.mask, rim.side, color, 1, false);
    for (const row of rows) point(row, large ? 0.6 : 1);
  }

  if (!large) return;
  const side = Math.round(large.size * scale);
  function picture(row, strength) {
    const pen = pens[style[row]];
    if (raster.shows(row, side)) raster.print(row, large.pictures.mask(row, side), side, pen.color, strength * pen.opacity, true);
  }
  for (const row of large.rows) picture(row, isChosen[row] ? 1 : others);
  const clearing = stamp(null, 1.45 * side);
  for (const row of large.singledOut) raster.print(row, clearing.mask, clearing.side, raster.paper, 1, false);
  for (const row of large.singledOut) picture(row, 1);
}
