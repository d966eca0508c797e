// The line to the server. One action is in flight at a time, and a newer edit replaces one that still waits.
import { pullSession } from "./internals.js";
import { showMessage } from "./notices.js";

export const outbox = {
  channel: null,
  waiting: [],
  flying: null,
  settled: false, // Whether the page shows the outcome of everything sent

  get idle() {
    return !this.flying && !this.waiting.length;
  },

  // Resolves with the server's answer.
  send(action) {
    return new Promise((resolve) => {
      this.settled = false;
      const last = this.waiting.at(-1)?.action;
      if (action.do === "edit" && last?.do === "edit" && last.name === action.name) this.waiting.pop();
      this.waiting.push({ action, resolve });
      this.next();
    });
  },

  answered(frame) {
    this.flying?.resolve(frame);
    this.flying = null;
    this.next();
  },

  next() {
    if (this.flying || !this.channel || !this.waiting.length) return;
    this.flying = this.waiting.shift();
    this.channel.send_msg(JSON.stringify(this.flying.action));
  },
};

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
let leaving = false;
addEventListener("beforeunload", () => {
  leaving = true;
  setTimeout(() => (leaving = false), 3000);
});
// A page that comes back from the browser's history cache has lost its connection.
addEventListener("pageshow", (event) => event.persisted && location.reload());

// Progress is in the browser or the class store, so a reload is all the recovery needed.
async function recover(connected) {
  document.body.classList.add("offline");
  if (!connected) await pause(2000);
  for (;;) {
    if (!leaving) {
      showMessage(
        connected
          ? "The connection was lost. Your progress is kept, and the page will come back by itself."
          : "The page cannot open its websocket to the server. It will keep trying.",
      );
    }
    // The jitter keeps a whole class from returning in the same instant.
    await pause(connected ? 300 + 900 * Math.random() : 4000);
    const answer = await fetch("health", { signal: AbortSignal.timeout(3000) }).catch(() => null);
    if (answer?.ok && !leaving) return location.reload();
  }
}

export async function connect(token) {
  Bokeh.logger.set_level("error");
  // Panel loads its components through a polyfill for import maps. Ours import nothing, so none is needed.
  window.importShim = Object.assign((url) => import(url), { addImportMap() {} });
  const address = new URL("ws", location.href.replace(/^http/, "ws")).href;
  try {
    const session = await pullSession(address, token, "");
    session.document.on_event("connection_lost", () => recover(true));
    await Bokeh.embed.add_document_standalone(session.document, document.getElementById("components"));
  } catch {
    recover(false);
  }
}
