// Arrays come from the server as their own bytes.
const KINDS = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array, float32: Float32Array, float64: Float64Array };

export function unpack({ type, bytes }) {
  const text = atob(bytes);
  const plain = new Uint8Array(text.length);
  for (let n = 0; n < text.length; n++) plain[n] = text.charCodeAt(n);
  return new KINDS[type](plain.buffer);
}
