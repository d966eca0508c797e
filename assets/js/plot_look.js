// How marks look where a plot stands: on a light or a dark page, in a small pane or before a room.

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export function paperOf(element) {
  const channels = getComputedStyle(element).backgroundColor.match(/\d+/g).slice(0, 3).map(Number);
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

export function lookOf(setup, paper, isPresenting, { width, height }, holdsPoints) {
  const isDark = parseInt(paper.slice(3, 5), 16) < 128;
  const room = Math.sqrt(width * height);
  const roomy = holdsPoints ? Math.min(1.15, Math.max(0.8, (room / 480) ** 0.4)) : 0.95;
  const scale = isPresenting ? roomy * Math.min(1.75, Math.max(1.35, room / 500)) : roomy;
  return {
    ...setup,
    paper,
    room,
    scale,
    font: Math.max(11, 13 * scale),
    // A color may end in two digits of opacity.
    color: (color) => (isDark ? (setup.onDark[color.slice(0, 7)] ?? color.slice(0, 7)) + color.slice(7) : color),
  };
}
