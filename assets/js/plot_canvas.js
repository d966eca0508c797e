// One Bokeh plot, built once and then patched: its axes, its ranges and the columns of its layers.

export class PlotCanvas {
  #tickRoom = 0;
  #mostLabels = 0;
  #image = null;
  #isSettingRanges = false;

  static async build(item, element) {
    await document.fonts.load("bold 13px Inter");
    const [view] = (await Bokeh.embed.embed_item(item, element)).roots;
    view.el.tabIndex = -1; // Tab stops at the element round it, where keys work.
    return new PlotCanvas(view);
  }

  constructor(view) {
    this.view = view;
    this.plot = view.model;
    this.sources = Object.fromEntries(this.plot.renderers.map(({ data_source: source }) => [source.name, source]));
    this.tools = Object.fromEntries(this.plot.toolbar.tools.map((tool) => [tool.name, tool]));
    this.Pixels = this.sources.cloud.data.image[0].constructor;
  }

  // The frame is the part within the axes. It reaches the top and the right of the plot.
  get frame() {
    const { inner_width: width, inner_height: height, outer_width: outer, outer_height: outerHeight } = this.plot;
    return { width, height, left: outer - width, below: outerHeight - height };
  }

  onResize(listener) {
    for (const side of ["inner_width", "inner_height"]) this.plot.properties[side].change.connect(listener);
  }

  // Tells where a tool of Bokeh's has zoomed or panned to.
  onMove(listener) {
    const { x_range: x, y_range: y } = this.plot;
    for (const range of [x, y]) {
      range.change.connect(() => this.#isSettingRanges || listener([x.start, x.end, y.start, y.end]));
    }
  }

  setAxes(drawing, look) {
    const { plot } = this;
    plot.setv({ background_fill_color: look.paper, border_fill_color: look.paper });
    const [grey, size] = [look.color(look.colors.grey), `${Math.round(12 * look.scale)}px`];
    [["x", plot.below[0]], ["y", plot.left[0]]].forEach(([name, axis], n) => {
      const visible = drawing.axes.includes(name);
      axis.setv({ visible, axis_label: drawing[`${name}_label`] || null });
      axis.setv({ major_label_text_color: grey, axis_label_text_color: grey });
      axis.setv({ major_label_text_font_size: size, axis_label_text_font_size: size });
      // A grid would lie over a cloud's points.
      plot.center[n].setv({ visible: visible && !(drawing.cloud && drawing.equal), grid_line_color: look.color(look.colors.pale) });
    });
    if (!drawing.axes.includes("y")) return plot.setv({ min_border_left: 0 });
    // Bokeh does not widen a border when its ticks grow. A new border costs a new layout, so ours only grows.
    const [bottom, top] = drawing.box.slice(2);
    const whole = Math.ceil(Math.log10(Math.max(-bottom, top) + 1));
    const decimals = top > bottom && top - bottom < 10 ? 1.5 - Math.floor(Math.log10((top - bottom) / 2)) : 0;
    this.#tickRoom = Math.max(this.#tickRoom, 8 + 7.5 * Math.min(9, whole + decimals + 0.5));
    plot.min_border_left = Math.round((this.#tickRoom + (drawing.y_label ? 18 : 0)) * look.scale);
  }

  show([left, right, bottom, top], narrowest, widest) {
    this.#isSettingRanges = true;
    this.plot.x_range.setv({ start: left, end: right, min_interval: narrowest, max_interval: widest });
    this.plot.y_range.setv({ start: bottom, end: top });
    this.#isSettingRanges = false;
  }

  // What a drag does: "pan", "lasso", "drag" or nothing of Bokeh's
  useTool(name) {
    const { tools } = this;
    this.plot.toolbar.setv({
      active_drag: name === "pan" || name === "lasso" ? tools[name] : null,
      active_tap: name === "drag" ? null : tools.tap,
      active_multi: name === "drag" ? tools.drag : null,
    });
  }

  setZooming(zooms) {
    this.plot.toolbar.active_scroll = zooms ? this.tools.zoom : null;
  }

  setLayers(layers) {
    // Bokeh throws if its text layer shrinks while it is painting, so blanks fill it up.
    const blank = { x: NaN, y: NaN, text: "", color: "black", backing: null, size: "1px", dx: 0, dy: 0 };
    this.#mostLabels = Math.max(this.#mostLabels, layers.labels.x.length);
    for (const [name, values] of Object.entries(layers.labels)) {
      while (values.length < this.#mostLabels) values.push(blank[name]);
    }
    for (const [name, columns] of Object.entries(layers)) this.sources[name].data = columns;
  }

  // `paint` fills an image that covers the frame; without it there is no cloud.
  setCloud(eye, paint) {
    const source = this.sources.cloud;
    if (!paint) return source.setv({ data: { x: [], y: [], dw: [], dh: [], image: [] } });
    const scale = Math.min(2, devicePixelRatio);
    const shape = [eye.height, eye.width].map((length) => Math.round(length * scale));
    if (String(this.#image?.shape) !== String(shape)) this.#image = new this.Pixels(shape[0] * shape[1], shape);
    paint(this.#image, scale);
    const [left, right, bottom, top] = eye.shown;
    const data = { x: [left], y: [bottom], dw: [right - left], dh: [top - bottom], image: [this.#image] };
    source.setv({ data }, { check_eq: false });
  }

  remove() {
    this.view.remove();
  }
}
