// Patch the server's HTML into the page. Sliders and plots live on in their slots, and focus stays useful.
import { Idiomorph } from "./idiomorph.min.js";
import { oneTabStop } from "./keys.js";

export function createRegions(lab) {
  const { root, signal } = lab;
  const focusedElement = () => root.getRootNode().activeElement;
  const mounted = new Map();
  const latest = new Map(); // The HTML of each region, by its id
  const outdated = new Set();
  const edited = new Set(); // Regions in which a control may show what the server has not accepted
  let called = "";
  let atControls = false;
  let wasAway = false;

  function fillSlots() {
    for (const slot of root.querySelectorAll("[data-slot]")) {
      const element = mounted.get(slot.dataset.slot);
      if (element && element.parentNode !== slot) slot.replaceChildren(element);
    }
  }

  function beforeNodeMorphed(old, fresh) {
    if (old.nodeType !== Node.ELEMENT_NODE) return true;
    // Most cells of a table stay as they are, and the browser sees that sooner than a morph would.
    if (old.tagName === "TD" && old.isEqualNode(fresh) && !old.querySelector("input, select")) return false;
    if (old.dataset.slot && old.dataset.slot === fresh.dataset?.slot) {
      if (fresh.ariaLabel) old.ariaLabel = fresh.ariaLabel;
      return false;
    }
    if (old.tagName === "DETAILS" && old.id === fresh.id) fresh.open ||= old.open;
    return !lab.drafts.holds(old, fresh);
  }

  function morph(id) {
    const region = root.querySelector(`#${id}`);
    if (!region) return;
    const focused = region.contains(focusedElement()) ? focusedElement() : null;
    const said = focused?.textContent;
    const fresh = Object.assign(document.createElement("template"), { innerHTML: latest.get(id) });
    Idiomorph.morph(region, [...fresh.content.childNodes], { morphStyle: "innerHTML", callbacks: { beforeNodeMorphed } });
    if (!focused) return;
    fillSlots();
    // If the focused element is gone, or now stands for something else, go to what comes next.
    const replaced = !focused.isConnected || (id === "card" && focused.textContent !== said);
    const next = region.querySelector("[data-focus]");
    if (next && (replaced || focused.matches(".steps button"))) next.focus();
    else if (focused !== focusedElement()) focused.focus({ preventScroll: true }); // Moving an element blurs it.
  }

  // A box that scrolls must be within the keyboard's reach.
  function reachScrollers() {
    for (const box of root.querySelectorAll("[data-scrolls]")) {
      if (box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth) box.tabIndex = 0;
      else box.removeAttribute("tabindex");
    }
  }

  // What the teacher has just put on this page may be out of sight.
  function answerCall() {
    const call = root.querySelector("[data-calls]");
    if (call && call.id !== called) call.focus();
    called = call?.id ?? "";
  }

  function show() {
    const controls = root.querySelector("#controls");
    const top = atControls && controls.getBoundingClientRect().top;
    // After a refused or overtaken edit the server's HTML is unchanged, but the control is not.
    if (lab.settled) {
      for (const id of edited) outdated.add(id);
      edited.clear();
    }
    for (const id of outdated) morph(id);
    outdated.clear();
    fillSlots();
    lab.drafts.restore();
    // Where the guide stands above the controls, its growing must not move them from under a finger.
    if (atControls) scrollBy(0, controls.getBoundingClientRect().top - top);
    for (const grid of root.querySelectorAll("[data-grid]")) oneTabStop(grid);
    queueMicrotask(() => requestAnimationFrame(reachScrollers)); // After the plots have asked to paint
    answerCall();
    if (!root.isConnected) wasAway = true;
  }

  lab.on("part", ({ kind, key, value }) => {
    if (kind !== "region") return;
    latest.set(key, value);
    outdated.add(key);
  });
  root.addEventListener("change", ({ target }) => {
    if (!target.dataset.edit) return;
    for (const id of latest.keys()) if (target.closest(`#${id}`)) edited.add(id);
  });
  for (const type of ["pointerdown", "keydown"]) {
    root.addEventListener(type, ({ target }) => {
      const scrolls = lab.ownsPage && document.documentElement.scrollHeight > innerHeight;
      atControls = scrolls && Boolean(target.closest("#controls"));
    });
  }

  // A notebook takes its outputs out of the document while they are out of sight, and nothing can be drawn then.
  const sizes = new ResizeObserver(() => {
    if (wasAway && root.offsetWidth) lab.emit("shown");
    wasAway = !root.offsetWidth;
    reachScrollers();
  });
  sizes.observe(root);
  signal.addEventListener("abort", () => sizes.disconnect());

  return {
    show,
    mount(name, element) {
      mounted.set(name, element);
      fillSlots();
    },
  };
}
