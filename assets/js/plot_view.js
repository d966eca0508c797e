// One live plot: the drawing that the server sent, as this learner has turned, zoomed, played or dragged it.
import { areAlike, cloudOf, paintCloud } from "./cloud.js";
import { clearOf, layersOf } from "./layers.js";
import { PlotCanvas } from "./plot_canvas.js";
import { cameraOn, flatten, following, lasting, lens, nearest, pointAt, reachFrom } from "./plot_geometry.js";
import { Glide } from "./plot_glide.js";
import { lookOf, paperOf } from "./plot_look.js";
import { largePicturesOf } from "./plot_pictures.js";

const GLIDE = { dots: 400, cloud: 800 }; // milliseconds
const [MOST_ZOOM, LEAST_ZOOM] = [500, 0.4];
const MARGIN = { namedDots: 34, others: 15 }; // pixels
const REACH = 16; // pixels within which the pointer finds a dot

export class PlotView extends EventTarget {
  parts = {}; // By kind: the drawing as `plot`, and the arrays of its cloud
  pictures = null;
  covered = null; // See `#coveredByKey`; measured again after each change of layout
  outdated = true;
  camera = null; // Set once the learner has zoomed, panned or moved a dot
  standIn = null; // Places that show in place of the drawing's: a moment of playback, or another map
  held = null; // A dot under the hand, ahead of the server
  lassoed = null; // Rows just selected, ahead of the server
  pixels = new Float32Array(); // Where each point was last drawn
  #flat = null;
  #painted = null;
  #reach = { x: 0, y: 0 };
  #glide = new Glide(() => this.draw());
  #chooseLarge = largePicturesOf(this);

  constructor(lab, name) {
    super();
    Object.assign(this, { lab, name, turn: { ...lab.plotSetup.turn } });
    this.element = Object.assign(document.createElement("div"), { className: "plot-view" });
    this.element.innerHTML = '<div class="plot-surface"><div class="plot-canvas"></div><div class="plot-over"></div></div>';
    this.surface = this.element.firstChild;
    this.overlay = this.surface.lastChild;
  }

  get drawing() {
    return this.parts.plot;
  }

  get isShown() {
    return this.element.isConnected;
  }

  get isStill() {
    return !this.outdated && !this.#glide.isRunning;
  }

  get holdsPoints() {
    return Boolean(this.drawing.rows_of);
  }

  get zooms() {
    return this.holdsPoints && this.drawing.equal;
  }

  get selection() {
    return this.lassoed ?? this.parts.selection ?? [];
  }

  // The drawing at rest, turned as the learner has turned it
  get flat() {
    if (this.#flat) return this.#flat;
    this.#flat = flatten(this.drawing, this.parts.places, this.turn);
    const { pivot, places } = this.#flat;
    if (!pivot) return this.#flat;
    this.#reach = reachFrom(pivot, places, this.#reach);
    const { x, y } = this.#reach;
    return Object.assign(this.#flat, { box: [pivot.x - x, pivot.x + x, pivot.y - y, pivot.y + y] });
  }

  take(kind, part) {
    const before = this.parts[kind];
    this.parts[kind] = part;
    if (kind === "selection" && this.lassoed) return; // It is drawn already.
    this.outdated = true;
    if (kind !== "plot" && kind !== "places") return;
    this.#flat = null;
    this.covered = null;
    this.glideFor(this.drawing?.cloud ? GLIDE.cloud : GLIDE.dots);
    if (kind !== "plot" || !before) return;
    if (before.rows_of !== part.rows_of && !part.drag) this.pixels = new Float32Array();
    const isSameRun = before.run && before.run.name === part.run?.name;
    const hasMoved = String(before.box) !== String(part.box) && !isSameRun;
    if (hasMoved) this.#reach = { x: 0, y: 0 };
    const keepsFrame = this.zooms && (!hasMoved || (part.drag && this.#holds(part.box, 1 / 20)));
    if (!keepsFrame && !this.held) this.camera = null;
  }

  // Whether all of this box is in view, and fills at least this share of the width
  #holds([left, right, bottom, top], share) {
    const shown = this.eye?.shown;
    if (!shown || right - left < share * (shown[1] - shown[0])) return false;
    return left >= shown[0] && right <= shown[1] && bottom >= shown[2] && top <= shown[3];
  }

  // The next draw sets out from where the points are now.
  glideFor(milliseconds, manner) {
    this.#glide.want(milliseconds, manner);
    this.outdated = true;
  }

  turnBy(across, down) {
    this.turn = { yaw: this.turn.yaw + across, pitch: Math.min(1.57, Math.max(-1.57, this.turn.pitch + down)) };
    this.#flat = null;
    this.redraw();
  }

  // Zoom by this factor, and put this place in the middle.
  lookAt({ x, y }, factor = 1) {
    const zoom = Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, this.zoom * factor));
    const units = (this.eye.across * this.zoom) / zoom;
    this.camera = { x, y, across: units, up: units };
    if (factor !== 1) this.glideFor(GLIDE.dots);
    this.redraw();
  }

  // The frame stays as it is from here on, so that nothing slides away under the hand.
  keepStill() {
    const { x, y, across, up } = this.eye;
    this.camera = { x, y, across, up };
    this.redraw();
  }

  showAll() {
    this.camera = null;
    this.glideFor(GLIDE.dots);
    this.redraw();
  }

  // The point under a pixel. A large picture comes before the small ones behind it.
  rowAt(pixel, reach = REACH) {
    if (!this.holdsPoints) return null;
    const onPicture = this.large && nearest(this.pixels, pixel, this.large.size / 2, this.large.rows);
    return onPicture ?? nearest(this.pixels, pixel, reach * this.look.scale);
  }

  // Several changes in one turn of the event loop make one draw.
  redraw() {
    this.outdated = true;
    queueMicrotask(() => this.outdated && this.isShown && this.draw());
  }

  async #build() {
    try {
      this.canvas = await PlotCanvas.build(this.lab.plotSetup.item, this.surface.firstChild);
    } catch (error) {
      // Bokeh builds only in the document, which a plot may have left meanwhile. The next draw tries again.
      this.building = null;
      if (this.isShown) throw error;
      return;
    }
    this.canvas.onResize(() => {
      this.covered = null;
      this.redraw();
    });
    this.canvas.onMove(([left, right, bottom, top]) => {
      const units = (right - left) / this.eye.width;
      this.#glide.stop();
      this.camera = { x: left / 2 + right / 2, y: bottom / 2 + top / 2, across: units, up: units };
      this.redraw();
    });
    this.dispatchEvent(new Event("built"));
    this.redraw();
  }

  draw() {
    this.building ??= this.#build();
    if (!this.canvas || !this.isShown) return;
    const { drawing, canvas } = this;
    this.covered ??= this.#coveredByKey();
    const frame = { ...canvas.frame, covered: Math.max(0, this.covered - canvas.frame.left) };
    if (!frame.width || !frame.height) {
      this.outdated = this.element.offsetHeight > 0; // Bokeh is still laying it out, unless it is hidden.
      return;
    }
    this.paper ??= paperOf(this.surface);
    const look = lookOf(this.lab.plotSetup, this.paper, this.element.closest(".presenting"), frame, this.holdsPoints);
    canvas.setAxes(drawing, look);
    canvas.setZooming(this.zooms);

    const { places, box } = this.standIn?.places ? this.standIn : this.flat;
    const margin = (this.holdsPoints && !drawing.cloud ? MARGIN.namedDots : MARGIN.others) * look.scale;
    const whole = cameraOn(box, frame, drawing.equal, margin);
    const eye = lens(this.camera ?? whole, frame);
    Object.assign(this, { look, eye, zoom: whole.across / eye.across });
    const across = whole.across * frame.width;
    canvas.show(eye.shown, Math.min(across / MOST_ZOOM, across / this.zoom), across / Math.min(LEAST_ZOOM, this.zoom));

    if (!this.zooms || this.held) this.#glide.stop();
    this.pixels = this.#glide.toward(eye.pixels(places), this.pixels);
    if (this.held) this.pixels.set(Object.values(eye.pixel(this.held.x, this.held.y)), 2 * this.held.row);
    this.large = this.#chooseLarge(frame, margin);
    const cloud = drawing.cloud && cloudOf(this);
    // Most answers change only the marks on top of a cloud, which is the costly part.
    const picture = { cloud, shown: eye.shown, frame, paper: look.paper, scale: devicePixelRatio };
    if (!areAlike(picture, this.#painted)) canvas.setCloud(eye, cloud && ((image, scale) => paintCloud(image, cloud, look, scale)));
    this.#painted = picture;
    const pointSize = this.large ? 1.1 * this.large.size : (cloud?.size ?? 0);
    canvas.setLayers(layersOf(this.#marks(), eye, look, pointSize, drawing.turnable || drawing.drag));
    this.outdated = false;
    this.dispatchEvent(new Event("drawn"));
  }

  // How many pixels of the left side lie under the key
  #coveredByKey() {
    const key = this.element.parentNode.parentNode?.querySelector(":scope > .key")?.getBoundingClientRect();
    const own = key && this.element.getBoundingClientRect();
    return key && key.top < own.bottom - 1 ? key.right - own.left : 0;
  }

  #marks() {
    const { flat, standIn, eye, pixels } = this;
    if (standIn?.losses) {
      const { steps: x, losses: y } = standIn;
      return { lines: [{ ...flat.lines[0], x, y }], dots: [{ ...flat.dots[0], x: x.at(-1), y: y.at(-1) }], labels: [] };
    }
    const placeOf = (row) => eye.place(pixels[2 * row], pixels[2 * row + 1]);
    const allMove = Boolean(standIn || this.#glide.isRunning);
    const marks = allMove || this.held ? following(standIn ? lasting(flat) : flat, placeOf, !allMove) : flat;
    if (this.large) return { ...marks, lines: clearOf(marks.lines, eye, 0.75 * this.large.size) };
    if (this.drawing.cloud) return marks;
    const ringed = (rows, color) =>
      Array.from(rows, (row) => ({ ...placeOf(row), row, color, size: 16, marker: "circle", surrounds: true }));
    const { ink, accent } = this.look.colors;
    const halos = [...ringed(this.selection, `${ink}40`), ...ringed(this.parts.rival ?? [], `${accent}50`)];
    return { ...marks, dots: [...halos, ...marks.dots] };
  }

  get isWhole() {
    return this.zoom > 0.7 && this.#holds(this.flat.box, 0);
  }

  writes(text) {
    return Boolean(text) && this.canvas.sources.labels.data.text.includes(text);
  }

  // Where a point was last drawn, in the coordinates of the data
  placeOf(row) {
    const { x, y } = pointAt(this.pixels, row);
    return this.eye.place(x, y);
  }
}
