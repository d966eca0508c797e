// Start the page: connect to the server, send what the learner does, and show each frame that comes back.
import { listen } from "./actions.js";
import { connect, outbox } from "./connection.js";
import { showBusy, showMessage, save, setLink } from "./notices.js";
import { playback } from "./playback.js";
import { plots } from "./plots.js";
import { mount, showRegions } from "./regions.js";
import { storage } from "./storage.js";

const start = JSON.parse(document.getElementById("start").textContent);
// A secret stands after the #, where no proxy logs it.
const query = () => location.search + (location.hash.includes("=") ? location.hash.replace("#", "&") : "");
const open = () => outbox.send({ do: "open", query: query(), stored: storage.all() });

function show(frame) {
  const regions = {};
  for (const [name, part] of Object.entries(frame.parts ?? {})) {
    const [kind, key] = name.split(/:(.*)/);
    if (kind === "region") regions[key] = part;
    else if (kind === "store") storage.keep(key, part);
    else if (kind === "plot" || kind === "cloud") plots.take(key, kind, part);
    else if (kind === "title") document.title = `${part} · UMAP Lab`;
    else if (kind === "address") storage.showAddress(part);
    else if (kind === "link") setLink(part);
    else if (kind === "run") playback.forget(part);
  }
  if (frame.message !== undefined) showMessage(frame.message);
  if (frame.busy || frame.settled) showBusy(frame.busy);
  if (frame.download) save(frame.download);
  if (frame.film) playback.load(frame.film);
  if (frame.answered) outbox.answered(frame);
  if (!frame.settled) return;
  document.body.classList.remove("loading");
  showRegions(regions);
  outbox.settled = outbox.idle;
  if (outbox.settled) {
    playback.settle();
    dispatchEvent(new Event("lab:settled"));
  }
  plots.draw();
}

// Panel's components find the rest of the page here.
window.umapLab = {
  outbox,
  mount,
  playback,
  plots,
  connect(model) {
    model.on("msg:custom", (text) => show(JSON.parse(text)));
    outbox.channel = model;
    open();
  },
};

plots.template = start.plot;
listen();
addEventListener("hashchange", () => location.reload());
storage.onChangeElsewhere(open);
connect(start.token);
