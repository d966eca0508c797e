// Patch the server's HTML into the page. Sliders and plots live on in their slots, and focus stays useful.
const mounted = new Map();
const latest = {};
let called = "";

export function mount(name, element) {
  mounted.set(name, element);
  fillSlots();
}

function fillSlots() {
  for (const slot of document.querySelectorAll("[data-slot]")) {
    const element = mounted.get(slot.dataset.slot);
    if (element && element.parentNode !== slot) slot.replaceChildren(element);
  }
}

const typedInto = new WeakSet();
addEventListener("input", ({ target }) => target.form && typedInto.add(target));
addEventListener("submit", ({ target }) => [...target.elements].forEach((field) => typedInto.delete(field)));

const drafts = {}; // Pasted text outlasts a visit to another tab.
addEventListener("input", ({ target }) => target.matches("textarea") && (drafts[target.name] = target.value));
const stacked = matchMedia("(width < 1200px)");
let atControls = false;
for (const type of ["pointerdown", "keydown"]) {
  addEventListener(type, ({ target }) => (atControls = stacked.matches && Boolean(target.closest?.("#controls"))));
}

const callbacks = {
  beforeNodeMorphed(old, fresh) {
    if (old.nodeType !== Node.ELEMENT_NODE) return true;
    // Most cells of a table stay as they are, and the browser sees that sooner than a morph would.
    if (old.tagName === "TD" && old.isEqualNode(fresh) && !old.querySelector("input, select")) return false;
    if (old.dataset.slot && old.dataset.slot === fresh.dataset?.slot) {
      if (fresh.ariaLabel) old.ariaLabel = fresh.ariaLabel;
      return false;
    }
    // What the learner has typed but not yet sent is theirs.
    const theirs = (typedInto.has(old) || "keeps" in old.dataset) && old.name === fresh.name;
    if (theirs) return false;
    if (old.tagName === "DETAILS" && old.id === fresh.id) fresh.open ||= old.open;
    return true;
  },
};

function morph(name) {
  const region = document.getElementById(name);
  const [focused, hadFocus] = [document.activeElement, region.contains(document.activeElement)];
  const said = focused.textContent;
  const fresh = Object.assign(document.createElement("template"), { innerHTML: latest[name] });
  Idiomorph.morph(region, [...fresh.content.childNodes], { morphStyle: "innerHTML", callbacks });
  // If the focused element is gone, or now stands for something else, go to what comes next.
  const moved = !focused.isConnected || (name === "card" && focused.textContent !== said);
  const next = region.querySelector("[data-focus]");
  if (hadFocus && next && (moved || focused.matches(".steps button"))) next.focus();
}

export function showRegions(changed) {
  Object.assign(latest, changed);
  const controls = document.getElementById("controls");
  const top = atControls && controls.getBoundingClientRect().top;
  for (const name in changed) morph(name);
  fillSlots();
  // Where the guide stands above the controls, its growing must not move them from under a finger.
  if (atControls) scrollBy(0, controls.getBoundingClientRect().top - top);
  for (const box of document.querySelectorAll("textarea[data-keeps]")) {
    if (!box.value && drafts[box.name]) [box.value, box.closest("details").open] = [drafts[box.name], true];
  }
  for (const grid of document.querySelectorAll("[data-grid]")) oneTabStop(grid);
  queueMicrotask(() => requestAnimationFrame(reachScrollers)); // After the plots have asked to paint
  // What the teacher has just put on this page may be out of sight.
  const call = document.querySelector("[data-calls]");
  if (call && call.id !== called) call.focus();
  called = call?.id ?? "";
}

// After a refused edit the server's HTML is unchanged, but the field is not.
export function restoreFields() {
  for (const name of ["controls", "tabs", "guide"]) if (name in latest) morph(name);
  showRegions({});
}

export function oneTabStop(grid, stop) {
  const buttons = [...grid.querySelectorAll("tbody button")];
  const isChosen = (button) => button.dataset.ref && button.ariaCurrent;
  stop ??= buttons.find((button) => button === document.activeElement) ?? buttons.find(isChosen) ?? buttons[0];
  for (const button of buttons) button.tabIndex = button === stop ? 0 : -1;
}

// A box that scrolls must be within the keyboard's reach.
function reachScrollers() {
  for (const box of document.querySelectorAll("[data-scrolls]")) {
    if (box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
}
addEventListener("resize", reachScrollers);
