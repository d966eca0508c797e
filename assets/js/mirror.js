// While the wall shows the teacher's lab, each of its plots is zoomed and turned as the teacher has it.
const EVERY = 200; // milliseconds between reports
const GLIDE = 300; // milliseconds; it joins the reports into one movement.
const PLOT_SLOT = "plot:";

// The zoom is relative to the whole picture, since the wall's frame is of another size.
function aimOf({ camera, zoom, turn }) {
  return { turn, focus: camera && { x: camera.x, y: camera.y, zoom } };
}

function takeAim(view, { turn, focus }) {
  view.turnBy(turn.yaw - view.turn.yaw, turn.pitch - view.turn.pitch);
  if (focus) view.lookAt(focus, focus.zoom / view.zoom);
  else view.showAll();
  view.glideFor(GLIDE);
}

export function createMirror(lab) {
  const { root } = lab;
  const isMirrored = () => Boolean(root.querySelector("#mirror[data-mirrored]"));
  const wallAims = () => root.querySelector("#wall[data-aims]")?.dataset.aims;
  let timer = null;
  let reported = "";
  const followed = new WeakMap(); // The aim that each plot of the wall took last, as JSON

  function views() {
    const slots = root.querySelectorAll(`#views [data-slot^="${PLOT_SLOT}"]`);
    const all = Array.from(slots, (slot) => lab.plots.get(slot.dataset.slot.slice(PLOT_SLOT.length)));
    return all.filter((view) => view?.zooms);
  }

  function report() {
    timer = null;
    // An action would overtake a fit that is under way. Its end brings another report.
    if (!isMirrored() || !lab.settled) return;
    const aims = Object.fromEntries(views().map((view) => [view.name, aimOf(view)]));
    if (JSON.stringify(aims) === reported) return;
    reported = JSON.stringify(aims);
    lab.send({ do: "aim", aims });
  }

  function reportSoon() {
    if (timer === null) timer = setTimeout(report, EVERY);
  }

  // A plot that the teacher no longer aims goes back to showing everything.
  function follow() {
    const aims = JSON.parse(wallAims() ?? "{}");
    for (const view of views()) {
      const aim = aims[view.name] ?? { turn: lab.plotSetup.turn, focus: null };
      const isNew = followed.has(view) ? followed.get(view) !== JSON.stringify(aim) : view.name in aims;
      if (!isNew || !view.eye) continue;
      followed.set(view, JSON.stringify(aim));
      takeAim(view, aim);
    }
  }

  function nowAndAfterEachDraw(react) {
    for (const view of views()) view.addEventListener("drawn", react);
    react();
  }

  lab.on("shown", () => {
    if (root.querySelector("#wall")) nowAndAfterEachDraw(follow);
    else if (isMirrored()) nowAndAfterEachDraw(reportSoon);
    else reported = "";
  });
  lab.on("sending", (action) => {
    if (action.do === "open") reported = ""; // The server begins afresh.
  });
}
