// Thousands of dots as one picture. Stamping their pixels is many times quicker than drawing a path for each.
import { ndarray } from "./internals.js";

const CORNERS = {
  square: [[-1, -1], [1, -1], [1, 1], [-1, 1]],
  triangle: [[-1.15, 0.8], [1.15, 0.8], [0, -1.2]],
  inverted_triangle: [[-1.15, -0.8], [1.15, -0.8], [0, 1.2]],
  diamond: [[0, -1.25], [0.85, 0], [0, 1.25], [-0.85, 0]],
};
const OPACITY = 0.8;
const made = new Map();

// One dot's pixels, in a square that is `side` wide
function stamp([color, marker], radius, side) {
  const pen = new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true });
  Object.assign(pen, { fillStyle: color, globalAlpha: OPACITY });
  pen.setTransform(radius, 0, 0, radius, side / 2, side / 2);
  if (marker in CORNERS) for (const corner of CORNERS[marker]) pen.lineTo(...corner);
  else pen.arc(0, 0, 1, 0, 2 * Math.PI);
  pen.fill();
  return pen.getImageData(0, 0, side, side).data;
}

export function pictureOf(cloud, size, pixel, frameWidth, frameHeight) {
  const scale = devicePixelRatio;
  const [width, height] = [frameWidth, frameHeight].map((length) => Math.round(length * scale));
  const side = Math.ceil(1.25 * size * scale);
  const stamps = cloud.styles.map((style) => {
    const name = [style, size * scale].join();
    if (!made.has(name)) made.set(name, stamp(style, (size * scale) / 2, side));
    return made.get(name);
  });
  const picture = new Uint8ClampedArray(4 * width * height);
  cloud.x.forEach((x, row) => {
    const [at, ink] = [pixel(x, cloud.y[row]), stamps[cloud.style[row]]];
    const [left, top] = [Math.round(at.x * scale - side / 2), Math.round(at.y * scale - side / 2)];
    for (let down = Math.max(0, -top); down < Math.min(side, height - top); down++) {
      for (let across = Math.max(0, -left); across < Math.min(side, width - left); across++) {
        const from = 4 * (down * side + across);
        if (!ink[from + 3]) continue;
        const to = 4 * ((height - 1 - top - down) * width + left + across); // Bokeh's rows run upward.
        picture[to + 3] += ink[from + 3] * (1 - picture[to + 3] / 255);
        const share = ink[from + 3] / picture[to + 3];
        for (let part = 0; part < 3; part++) picture[to + part] += share * (ink[from + part] - picture[to + part]);
      }
    }
  });
  return ndarray(new Uint32Array(picture.buffer), { dtype: "uint32", shape: [height, width] });
}
