// What outlives the page: the browser's storage, and the address.
import { showMessage } from "./notices.js";

const PREFIX = "umap-lab:";
const written = new Set();
let warned = false;
let address = "";
let addressTimer = null;

export const storage = {
  all() {
    try {
      const ours = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX) && !key.includes("unreadable:"));
      // An entry too large to send is cut short, and so reported as unreadable.
      return Object.fromEntries(ours.map((key) => [key.slice(PREFIX.length), localStorage[key].slice(0, 50_000).toWellFormed()]));
    } catch {
      return {};
    }
  },

  keep(key, value) {
    written.add(PREFIX + key);
    try {
      localStorage.setItem(PREFIX + key, value);
    } catch {
      const warning = "This browser's storage is blocked or full, so your progress will not outlast this page.";
      if (!warned) setTimeout(() => showMessage(warning));
      warned = true;
    }
  },

  // Another tab has moved on in the same lesson. Catch up before this one writes over it.
  onChangeElsewhere(catchUp) {
    let behind = false;
    addEventListener("storage", ({ key }) => (behind ||= written.has(key) && !/:(place|explore)$/.test(key)));
    for (const event of ["focus", "pointerdown", "keydown"]) {
      addEventListener(event, () => behind && ((behind = false), catchUp()), { capture: true });
    }
  },

  // Browsers limit how often the address may change, and a drag would pass the limit.
  showAddress(query) {
    address = query;
    const write = () => {
      addressTimer = null;
      if (!address || location.search + location.hash === address) return;
      history.replaceState(null, "", address);
      addressTimer = setTimeout(write, 400);
    };
    if (!addressTimer) write();
  },
};
