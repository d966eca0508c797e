// What the pointer does on a plot. Bokeh's tools follow each gesture, and these listeners say what it means.
import { rowsInside } from "./plot_geometry.js";

const TURN = 1 / 110; // radians for each pixel
const ON_A_DOT = 6; // Where a tap draws, it picks only within this many pixels.
const EDGE = 10; // pixels between a dragged dot and the edge of the frame, at least
const FINGER = 26; // pixels within which a finger finds a dot

export function listenToPointer(view, acts) {
  const { canvas, surface } = view;
  const { plot, tools, sources } = canvas;
  const pixelOf = ({ sx, sy }) => ({ x: sx - canvas.frame.left, y: sy });
  let gesture = null; // What the pointer that is down will do if it moves
  let isPressing = false;

  // A swipe is the way down a page, so it moves a picture only if that is zoomed in, or has the window to itself.
  function swipeScrolls() {
    const pageScrolls = !view.lab.ownsPage || document.documentElement.scrollHeight > innerHeight;
    const isZoomedIn = view.camera && !view.isWhole;
    return pageScrolls && !isZoomedIn && !surface.closest(".enlarged");
  }

  function choose(event) {
    const { drawing } = view;
    const box = surface.getBoundingClientRect();
    const pixel = pixelOf({ sx: event.clientX - box.left, sy: event.clientY - box.top });
    const byFinger = event.pointerType === "touch";
    const reach = byFinger ? FINGER : undefined;
    const row = drawing.drag && !view.standIn ? view.rowAt(pixel, reach) : null;
    const lassoes = view.holdsPoints && drawing.pickable && (view.lassoes || event.shiftKey);
    const drags = row != null && !event.shiftKey;
    const mayScroll = byFinger && !drags && !lassoes && swipeScrolls();
    let tool = "";
    if (drags) tool = "drag";
    else if (lassoes) tool = "lasso";
    else if (drawing.turnable) tool = "turn";
    else if (view.zooms && !mayScroll) tool = "pan";
    gesture = { tool, row, reach, mayScroll, event, moved: { x: 0, y: 0 } };
    canvas.useTool(tool);
    if (tool !== "drag") return;
    // The tool moves every selected handle, so there is only ever one: on the dot that is nearest.
    const { x, y } = view.placeOf(row);
    sources.handles.data = { x: [x], y: [y] };
    sources.handles.selected.indices = [0];
  }

  function tap(where) {
    const { drawing } = view;
    const pixel = pixelOf(where);
    const row = view.rowAt(pixel, drawing.tap === "draw" && drawing.cloud ? ON_A_DOT : gesture.reach);
    if (row != null) acts.pick(view, row);
    else if (drawing.tap === "draw") acts.draw(view, view.eye.place(pixel.x, pixel.y));
  }

  surface.addEventListener("pointerdown", (event) => event.isPrimary && view.eye && choose(event), true);
  // While one of its drag tools is active, Bokeh forbids all scrolling. So none is, between gestures.
  canvas.useTool("");
  surface.addEventListener("lostpointercapture", (event) => event.isPrimary && canvas.useTool(""));
  const keepFromScrolling = (event) => {
    const isOurs = event.touches.length > 1 || !gesture?.mayScroll;
    if (isOurs && event.cancelable) event.preventDefault();
  };
  surface.addEventListener("touchmove", keepFromScrolling, { passive: false });
  // The browser cancels a finger that begins to scroll. A tip would stay behind, away from its point.
  view.lab.root.addEventListener("pointercancel", () => acts.point(view, null));

  // Bokeh ignores a drag that begins with a pause. People often do pause, so begin it again for them.
  plot.on_event("press", () => {
    isPressing = true;
  });
  surface.addEventListener(
    "pointermove",
    (event) => {
      if (!isPressing || !event.buttons) return;
      isPressing = false;
      const [[target], down] = [event.composedPath(), gesture.event];
      for (const type of ["pointercancel", "pointerdown"]) target.dispatchEvent(new PointerEvent(type, down));
    },
    true,
  );

  tools.hover.callback = (_, { geometry }) => {
    if (Number.isFinite(geometry.sx) && !gesture?.isMoving) acts.point(view, pixelOf(geometry));
    else acts.point(view, null);
  };
  plot.on_event("mouseleave", () => gesture?.event.pointerType === "touch" || acts.point(view, null));

  plot.on_event("selectiongeometry", ({ geometry, final }) => {
    if (geometry.type === "point") return tap(geometry);
    const outline = Array.from(geometry.sx, (sx, n) => pixelOf({ sx, sy: geometry.sy[n] }));
    if (final) acts.select(view, rowsInside(view.pixels, outline));
  });
  // The tap tool leaves out these: a tap on a dot that could be dragged, a quick second tap, and a slow one.
  plot.on_event("tap", (event) => gesture.tool === "drag" && tap(event));
  plot.on_event("doubletap", (event) => view.drawing.tap === "pick" && tap(event));
  plot.on_event("pressup", (event) => {
    isPressing = false;
    tap(event);
  });

  // The tool lets go of its handle while the pointer is outside the frame. The dot then keeps to the edge.
  function moveDot(event) {
    const [{ data }, { eye }, pointer] = [sources.handles, view, pixelOf(event)];
    const within = (value, length) => Math.min(length - EDGE, Math.max(EDGE, value));
    const isOutside = pointer.x !== within(pointer.x, eye.width) || pointer.y !== within(pointer.y, eye.height);
    if (isOutside || gesture.wasOutside) {
      const { x, y } = eye.place(within(pointer.x, eye.width), within(pointer.y, eye.height));
      [data.x[0], data.y[0]] = [x, y];
    }
    gesture.wasOutside = isOutside;
    acts.drag(view, { row: gesture.row, x: data.x[0], y: data.y[0], isUnderHand: true });
  }

  plot.on_event("pan", (event) => {
    const { delta_x: x, delta_y: y } = event;
    gesture.isMoving = true;
    if (gesture.tool === "turn") view.turnBy((x - gesture.moved.x) * TURN, (y - gesture.moved.y) * TURN);
    gesture.moved = { x, y };
    if (gesture.tool === "drag") moveDot(event);
  });
  plot.on_event("panend", () => {
    gesture.isMoving = false;
    if (gesture.tool === "drag") acts.drop(view);
  });
}
