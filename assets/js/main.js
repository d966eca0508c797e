// One lab on the page: send what the learner does, and show each frame that comes back.
// Every script is a function of `lab`, and they speak to each other through its events.
import { createActions } from "./actions.js";
import { createDrafts } from "./drafts.js";
import { createFiles } from "./files.js";
import { createHomework } from "./homework.js";
import { createKeys } from "./keys.js";
import { createNotices } from "./notices.js";
import { createOutbox } from "./outbox.js";
import { createPlots } from "./plots.js";
import { createPresent } from "./present.js";
import { createProgressFile } from "./progress.js";
import { createRegions } from "./regions.js";
import { createSliders } from "./sliders.js";
import { createStorage } from "./storage.js";
import { createTaps } from "./taps.js";
import { createUpload } from "./upload.js";

export function createLab(model, container, { markup, plotSetup }) {
  container.innerHTML = markup;
  const root = container.querySelector(".lab");
  const events = new EventTarget();
  const removal = new AbortController();
  const outbox = createOutbox(model);
  model.on("remove", () => removal.abort());

  const lab = {
    root,
    plotSetup,
    ownsPage: Boolean(model.static_url),
    signal: removal.signal,
    moment: "", // Names the screen that is showing
    settled: false, // Whether the page shows the outcome of everything sent
    get idle() {
      return outbox.idle;
    },

    on: (type, listener) => events.addEventListener(type, (event) => listener(event.detail)),
    emit: (type, detail) => events.dispatchEvent(new CustomEvent(type, { detail })),

    send(action, message) {
      lab.emit("sending", action);
      lab.settled = false;
      return outbox.send(action, message);
    },

    open: () => lab.send({ do: "open", ...(lab.storage?.visit() ?? { query: "", stored: {} }) }),
  };

  function show(frame) {
    for (const [name, value] of Object.entries(frame.parts ?? {})) {
      const [kind, key] = name.split(/:(.*)/);
      if (kind === "moment") lab.moment = value;
      lab.emit("part", { kind, key, value });
    }
    lab.emit("frame", frame);
    if (frame.answered) outbox.answered(frame);
    if (!frame.settled) return;
    root.classList.remove("loading");
    lab.settled = outbox.idle;
    lab.regions.show();
    if (lab.settled) lab.emit("settled");
    lab.emit("shown");
  }

  root.classList.toggle("embedded", !lab.ownsPage);
  if (model.height) root.style.setProperty("--lab-height", `${model.height}px`);
  Object.assign(lab, createNotices(lab), createFiles(lab, model));
  lab.drafts = createDrafts(lab);
  lab.regions = createRegions(lab);
  lab.mount = lab.regions.mount;
  lab.sliders = createSliders(lab, model);
  lab.plots = createPlots(lab);
  createActions(lab, createTaps(lab));
  createKeys(lab);
  createUpload(lab);
  if (lab.ownsPage) {
    lab.storage = createStorage(lab);
    createProgressFile(lab);
    createHomework(lab);
  }
  createPresent(lab);

  root.lab = lab; // For tests, and for whoever opens the browser's console
  model.on("msg:custom", (text) => show(JSON.parse(text)));
  lab.open();
}
