// Keep one Bokeh plot for each drawing that the server sends, and answer the pointer on it.
import { Document } from "./internals.js";
import { layOut, tickRoom } from "./layers.js";
import { mount } from "./regions.js";

const REACH = 14; // pixels within which the pointer finds a dot
const views = new Map();
let moment = null; // The frame that playback is showing, if any

class View {
  yaw = -0.15;
  pitch = 0.25;
  zoom = 1;
  tickRoom = 30;
  drawing = null;
  cloud = null;
  outdated = true;

  constructor(name) {
    this.name = name;
    this.element = document.createElement("div");
    for (const type of ["pointerdown", "pointermove", "pointerup", "pointerleave"]) {
      this.element.addEventListener(type, (event) => this[type](event));
    }
  }

  async build() {
    mount(`plot:${this.name}`, this.element);
    await document.fonts.load("11px Inter");
    const own = Document.from_json(plots.template.doc);
    const [plot] = own.roots();
    this.setAxes(plot);
    [this.view] = await Bokeh.embed.add_document_standalone(own, this.element);
    this.view.el.inert = true; // Bokeh's canvas would be a stop for Tab at which no key works.
    // Equal scales hold only if the ranges follow the size of the frame.
    for (const side of ["inner_width", "inner_height"]) plot.properties[side].change.connect(() => this.draw());
    this.draw();
  }

  setAxes(plot) {
    const { drawing } = this;
    for (const [axis, name] of [[plot.below[0], "x"], [plot.left[0], "y"]]) {
      const visible = drawing.axes.includes(name);
      axis.setv({ visible, axis_label: drawing[`${name}_label`] || null });
      plot.center[name === "x" ? 0 : 1].visible = visible;
    }
    // A new border costs a new layout, so it only ever grows.
    this.tickRoom = Math.max(this.tickRoom, tickRoom(drawing, this.cloud));
    plot.min_border_left = drawing.axes.includes("y") ? this.tickRoom + (drawing.y_label ? 16 : 0) : 2;
  }

  draw() {
    if (!this.view) return void (this.building ??= this.build());
    const { drawing, view } = this;
    const plot = view.model;
    this.setAxes(plot);
    const { width, height } = view.frame.bbox;
    if (!width || !height) return;
    this.laidOut = layOut(this, drawing.plays ? moment : null, width, height);
    plot.x_range.setv(this.laidOut.xRange);
    plot.y_range.setv(this.laidOut.yRange);
    for (const { data_source: source } of plot.renderers) {
      const columns = this.laidOut.layers[source.name];
      if (columns.x.length || source.data.x.length) source.data = columns;
    }
    this.element.classList.toggle("turnable", drawing.turnable);
    this.outdated = false;
  }

  turn(across, down) {
    this.yaw += across;
    this.pitch += down;
    this.draw();
  }

  zoomBy(factor) {
    this.zoom = Math.min(64, Math.max(1, this.zoom * factor));
    this.draw();
  }

  dotAt({ clientX, clientY }) {
    if (!this.laidOut) return null;
    const [box, frame] = [this.element.getBoundingClientRect(), this.view.frame.bbox];
    return this.laidOut.nearest(clientX - box.left - frame.left, clientY - box.top - frame.top, REACH);
  }

  pointerdown(event) {
    this.grip = { x: event.clientX, y: event.clientY, dragged: false };
    if (this.drawing.turnable) this.element.setPointerCapture(event.pointerId);
  }

  pointermove(event) {
    const { grip } = this;
    if (grip && event.buttons && this.drawing.turnable) {
      const [across, down] = [event.clientX - grip.x, event.clientY - grip.y];
      if (!grip.dragged && Math.hypot(across, down) < 4) return;
      this.grip = { x: event.clientX, y: event.clientY, dragged: true };
      return showTip(null), this.turn(across / 100, down / 100);
    }
    const dot = this.dotAt(event);
    this.element.classList.toggle("over-dot", this.drawing.pickable && dot?.row != null);
    showTip(dot, event);
  }

  pointerup(event) {
    const row = this.grip && !this.grip.dragged ? this.dotAt(event)?.row : null;
    this.grip = null;
    if (row != null && this.drawing.pickable) plots.onPick(row);
  }

  pointerleave() {
    showTip(null);
  }
}

function showTip(dot, event) {
  const tip = document.getElementById("tip");
  tip.hidden = !dot?.tip;
  if (tip.hidden) return;
  const [words, canvas] = tip.children;
  words.textContent = dot.tip;
  canvas.hidden = !dot.picture;
  if (dot.picture) {
    const rows = dot.picture.split(" ");
    Object.assign(canvas, { width: rows[0].length, height: rows.length });
    const inks = [...rows.join("")].flatMap((digit) => [0, 0, 0, 17 * parseInt(digit, 16)]);
    canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(inks), canvas.width), 0, 0);
  }
  tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 4)}px`;
  tip.style.top = `${event.clientY + 14}px`;
}

const isShown = (view) => document.getElementById(`plot-${view.name}`);

export const plots = {
  template: null,
  onPick: null,
  get: (name) => views.get(name),

  take(name, kind, part) {
    if (!views.has(name)) views.set(name, new View(name));
    const view = views.get(name);
    if (kind === "cloud" && part?.x.length !== view.cloud?.x.length) view.zoom = 1;
    view[kind === "plot" ? "drawing" : "cloud"] = part;
    view.outdated = true;
  },

  get drawn() {
    return [...views.values()].every((view) => !view.outdated || !isShown(view));
  },

  draw() {
    for (const view of views.values()) if (view.outdated && isShown(view)) view.draw();
  },

  play(shown) {
    if (!shown && !moment) return;
    moment = shown;
    for (const view of views.values()) view.outdated ||= Boolean(view.drawing.plays);
    if (shown) this.draw();
  },
};
