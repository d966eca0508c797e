// What outlives the page: the browser's storage, the title and the address. Only a lab that owns its page has them.
const PREFIX = "umap-lab:";
const LONGEST_ENTRY = 1_000_000; // A longer one is cut short, and so reported as unreadable.
const BLOCKED = "This browser's storage is blocked or full, so your progress will not outlast this page.";

// A key that starts with "tab:" lasts only as long as this tab, and no other tab sees it.
const storeFor = (key) => (key.startsWith("tab:") ? sessionStorage : localStorage);

// Homework keeps whole files, which only its own page needs.
function longestOf(key) {
  if (!key.startsWith("homework:")) return LONGEST_ENTRY;
  return new URLSearchParams(location.search).get("lesson") === "homework" ? Infinity : 0;
}

function entries() {
  const found = {};
  try {
    for (const [name, value] of [...Object.entries(localStorage), ...Object.entries(sessionStorage)]) {
      if (!name.startsWith(PREFIX) || name.includes("unreadable:")) continue;
      const key = name.slice(PREFIX.length);
      if (longestOf(key)) found[key] = value.slice(0, longestOf(key)).toWellFormed();
    }
  } catch {
    // The learner hears of blocked storage when there is something to keep.
  }
  return found;
}

// A secret stands after the #, where no proxy logs it.
function query() {
  const secrets = location.hash.includes("=") ? location.hash.replace("#", "&") : "";
  return location.search + secrets;
}

export function createStorage(lab) {
  const { signal } = lab;
  const written = new Set();
  let warned = false;
  let behind = false;
  let address = "";
  let addressTimer = null;

  function keep(key, value) {
    written.add(PREFIX + key);
    try {
      if (value) storeFor(key).setItem(PREFIX + key, value);
      else storeFor(key).removeItem(PREFIX + key);
    } catch {
      if (!warned) setTimeout(() => lab.tell(BLOCKED));
      warned = true;
    }
  }

  // Browsers limit how often the address may change, and a drag would pass the limit.
  function writeAddress() {
    addressTimer = null;
    if (!address || location.search + location.hash === address) return;
    history.replaceState(null, "", address);
    addressTimer = setTimeout(writeAddress, 400);
  }

  lab.on("part", ({ kind, key, value }) => {
    if (kind === "store") keep(key, value);
    if (kind === "title") document.title = `${value} · UMAP Lab`;
    if (kind === "address") {
      address = value;
      if (!addressTimer) writeAddress();
    }
  });

  // Another tab has moved on in the same lesson. Catch up before this one writes over it.
  function noteChange({ key }) {
    if (written.has(key) && !/:(place|explore)$/.test(key)) behind = true;
  }

  function catchUp() {
    if (behind) lab.open();
    behind = false;
  }

  addEventListener("storage", noteChange, { signal });
  for (const type of ["focus", "pointerdown", "keydown"]) addEventListener(type, catchUp, { capture: true, signal });
  return { entries, keep, visit: () => ({ query: query(), stored: entries() }) };
}
