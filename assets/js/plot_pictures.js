// The points' own pictures: their ink at any size, and which of them have room to be drawn large.
import { unpack } from "./plot_arrays.js";
import { cameraOn, pointAt } from "./plot_geometry.js";

const SIZES_KEPT = 6;
const LEAST_ROOM = 215; // pixels; a smaller plot shows dots.
const BOLDER = Uint8Array.from({ length: 256 }, (_, ink) => 255 * Math.max(0, (ink - 10) / 245) ** 0.6);

export class Pictures {
  #bySide = new Map();

  // One byte for each pixel, picture after picture
  constructor(inks, [height, width]) {
    Object.assign(this, { inks, height, width });
  }

  static async load(lab, { names, pictures: { shape, sheet, pixels } }) {
    if (!sheet) return new Pictures(unpack(pixels), shape);
    const image = new Image();
    image.src = await lab.asset(sheet);
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
    const pen = canvas.getContext("2d", { willReadFrequently: true });
    pen.drawImage(image, 0, 0);
    const { data } = pen.getImageData(0, 0, image.width, image.height);
    const [[height, width], perRow] = [shape, lab.plotSetup.spritesPerRow];
    const inks = new Uint8Array(names.length * height * width);
    let next = 0;
    for (const name of names) {
      const tile = Number(name) - 1;
      const corner = Math.floor(tile / perRow) * height * image.width + (tile % perRow) * width;
      for (let y = 0; y < height; y++) {
        for (let x = 0; x < width; x++) inks[next++] = data[4 * (corner + y * image.width + x)];
      }
    }
    return new Pictures(inks, shape);
  }

  // One picture as a square of this many pixels a side
  mask(row, side) {
    if (!this.#bySide.has(side)) {
      if (this.#bySide.size >= SIZES_KEPT) this.#bySide.clear();
      this.#bySide.set(side, []);
    }
    const masks = this.#bySide.get(side);
    masks[row] ??= this.#scaled(row, side);
    return masks[row];
  }

  #scaled(row, side) {
    const { width, height } = this;
    const inks = this.inks.subarray(row * width * height);
    const ink = (x, y) => (x < 0 || y < 0 || x >= width || y >= height ? 0 : inks[y * width + x]);
    const mask = new Uint8Array(side * side);
    for (let down = 0; down < side; down++) {
      const y = ((down + 0.5) * height) / side - 0.5;
      const top = Math.floor(y);
      for (let across = 0; across < side; across++) {
        const x = ((across + 0.5) * width) / side - 0.5;
        const left = Math.floor(x);
        const upper = ink(left, top) + (x - left) * (ink(left + 1, top) - ink(left, top));
        const lower = ink(left, top + 1) + (x - left) * (ink(left + 1, top + 1) - ink(left, top + 1));
        mask[down * side + across] = BOLDER[Math.round(upper + (y - top) * (lower - upper))];
      }
    }
    return mask;
  }

  canvas(row, color, side = 112) {
    const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side, className: "picture" });
    const pen = canvas.getContext("2d");
    const picture = pen.createImageData(side, side);
    const [inks, { data }] = [this.#scaled(row, side), picture];
    for (let n = 0; n < inks.length; n++) data[4 * n + 3] = inks[n];
    pen.putImageData(picture, 0, 0);
    Object.assign(pen, { globalCompositeOperation: "source-in", fillStyle: color });
    pen.fillRect(0, 0, side, side);
    return canvas;
  }
}

// Pictures grow more slowly than the map, so zooming in makes room for more. They change at every half doubling.
function pictureSizes(pictures, look, exactZoom) {
  const zoom = 2 ** (Math.floor(2 * Math.log2(exactZoom) + 0.01) / 2);
  const usual = Math.min(look.room / 27, 2.6 * pictures.width * look.scale);
  const size = Math.round(Math.max(16, usual) * Math.min(2.2, zoom ** 0.3));
  // A picture of few pixels is only a smudge when small, so a dot stands in for it.
  const smallSize = pictures.width < 16 && zoom < 4 ? 0 : size * Math.min(0.5, 0.3 * zoom ** 0.3);
  return { zoom, size, smallSize };
}

// Rows in turn, each taken if a picture so many units across has room there. Panning changes none of them.
function spacedRows(places, unitsAcross) {
  const spacing = 0.88 * unitsAcross; // The edges of a picture are mostly blank.
  const [taken, cells] = [[], new Map()];
  const cellOf = (across, up) => across * 2 ** 20 + up;
  for (let row = 0; row < places.length / 2; row++) {
    const [x, y] = [places[2 * row] / spacing, places[2 * row + 1] / spacing];
    const [across, up] = [Math.floor(x), Math.floor(y)];
    let isFree = true;
    for (let n = 0; n < 9 && isFree; n++) {
      const others = cells.get(cellOf(across + (n % 3) - 1, up + Math.floor(n / 3) - 1));
      if (others?.some(([otherX, otherY]) => (otherX - x) ** 2 + (otherY - y) ** 2 < 1)) isFree = false;
    }
    if (!isFree) continue;
    cells.set(cellOf(across, up), [...(cells.get(cellOf(across, up)) ?? []), [x, y]]);
    taken.push(row);
  }
  return taken;
}

// The pictures that a drawing points out: those in a ring, and those at the far end of a line.
function singledOutRows({ drawing, pixels }, size) {
  const isLong = (rows) => {
    const [from, to] = rows.map((row) => pointAt(pixels, row));
    return Math.hypot(to.x - from.x, to.y - from.y) > 2 * size;
  };
  const linked = drawing.lines.filter((line) => line.rows && isLong(line.rows)).map((line) => line.rows[1]);
  return [...linked, ...drawing.dots.filter((dot) => dot.surrounds).map((dot) => dot.row)];
}

// Gives a function that says which of a view's pictures to draw large, and how large.
export function largePicturesOf(view) {
  let spaced = {};
  return (frame, margin) => {
    const { drawing, pictures, standIn } = view;
    if (!drawing.cloud || !pictures || Math.min(frame.width, frame.height) < LEAST_ROOM) return null;
    // During playback they are those of the finished map, so that none flickers.
    const { places, box } = standIn?.ending ?? standIn ?? view.flat;
    const { size, smallSize, zoom } = pictureSizes(pictures, view.look, view.zoom);
    const key = drawing.turnable ? view.parts.places : places;
    if (spaced.key !== key || spaced.size !== size || spaced.zoom !== zoom) {
      const unitsAcross = (size * cameraOn(box, frame, true, margin).across) / zoom;
      spaced = { key, size, zoom, rows: spacedRows(places, unitsAcross) };
    }
    const singledOut = singledOutRows(view, size);
    return { pictures, size, smallSize, singledOut, rows: [...new Set([...spaced.rows, ...singledOut])] };
  };
}
