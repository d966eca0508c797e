// Arrays come from the server as their own bytes.
const KINDS = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array, float32: Float32Array, float64: Float64Array };

export function unpack({ type, bytes }) {
  const text = atob(bytes);
  const plain = new Uint8Array(text.length);
  for (let n = 0; n < text.length; n++) plain[n] = text.charCodeAt(n);
  return new KINDS[type](plain.buffer);
}

function unpackRows(sent) {
  const rows = [];
  for (const [n, byte] of unpack(sent).entries()) {
    for (let bit = 0; bit < 8; bit++) if (byte & (128 >> bit)) rows.push(8 * n + bit);
  }
  return rows;
}

// A selection as a link writes it, with one bit for each row.
export function packRows(rows) {
  const bytes = new Uint8Array(1 + (rows.reduce((last, row) => Math.max(last, row), 0) >> 3));
  for (const row of rows) bytes[row >> 3] |= 128 >> (row & 7);
  return `bits:${btoa(String.fromCharCode(...bytes)).replaceAll("+", "-").replaceAll("/", "_")}`;
}

const numbered = (count) => Array.from({ length: count }, (_, row) => String(row + 1));

// How to read each kind of part that a drawing comes in
export const READERS = {
  plot: (drawing) => drawing,
  points: (points) => ({ ...points, names: points.names ?? numbered(points.count) }),
  places: unpack,
  style: unpack,
  neighbors: unpack,
  edges: unpack,
  selection: unpackRows,
  rival: unpackRows,
};

export const areSameRows = (one, other) => one.length === other.length && one.every((row, n) => row === other[n]);
