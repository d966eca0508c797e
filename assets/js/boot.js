// Our own server's page: connect to Bokeh's session, and come back by itself when the connection is lost.
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const LOST = "The connection was lost. Your progress is kept, and the page will come back by itself.";
const REFUSED = "The page cannot open its websocket to the server. It will keep trying.";

let leaving = false;
addEventListener("beforeunload", () => {
  leaving = true;
  setTimeout(() => (leaving = false), 3000);
});
// A page that comes back from the browser's history cache has lost its connection.
addEventListener("pageshow", (event) => event.persisted && location.reload());
addEventListener("hashchange", () => location.reload());

// Progress is in the browser or the class store, so a reload is all the recovery needed.
async function recover(message, wait) {
  const notice = document.getElementById("connection");
  for (;;) {
    if (!leaving) notice.textContent = message;
    await pause(wait);
    const answer = await fetch("health", { signal: AbortSignal.timeout(3000) }).catch(() => null);
    if (answer?.ok && !leaving) return location.reload();
  }
}

// Panel imports its components through this polyfill for import maps, whose feature tests our content policy
// forbids. Our components need no import map.
window.importShim = Object.assign((url) => import(url), { addImportMap() {} });

Bokeh.set_log_level("error");
const { token } = document.getElementById("lab").dataset;
const [views] = await Bokeh.embed.embed_items({}, [{ token, elementid: "lab" }]);
if (views) {
  // The jitter keeps a whole class from returning in the same instant.
  Bokeh.documents[0].on_event("connection_lost", () => recover(LOST, 300 + 900 * Math.random()));
} else {
  recover(REFUSED, 5000);
}
