// Present: the page fills the screen in large type, and a clicker's keys move through the steps.
import { createMirror } from "./mirror.js";

const KEPT = "tab:presenting"; // So that a link to another lesson carries on presenting
const LARGE_REM = "clamp(16px, min(1.85vw, 2.5vh), 64px)";
const STEPS = { PageDown: 1, PageUp: -1, ArrowRight: 1, ArrowLeft: -1 };
const USES_ARROWS = "input, select, textarea, .plot, [role=tab], [role=slider], [data-grid]";

export function createPresent(lab) {
  const { root, signal } = lab;
  const button = root.querySelector("#present");
  const page = document.documentElement;
  const isPresenting = () => root.classList.contains("presenting");
  const isWall = () => Boolean(root.querySelector("#wall"));
  let usualRem = "";

  function show(on) {
    if (on === isPresenting()) return;
    if (on) usualRem = page.style.fontSize;
    page.style.fontSize = on ? LARGE_REM : usualRem;
    root.classList.toggle("presenting", on);
    button.textContent = on ? "Stop presenting" : "Present";
    dispatchEvent(new Event("resize"));
  }

  // A browser may refuse the whole screen. The window then has to do.
  function fillScreen() {
    (lab.ownsPage ? page : root).requestFullscreen?.().catch(() => {});
  }

  function present(on) {
    show(on);
    lab.storage?.keep(KEPT, on ? "yes" : "");
    if (on) fillScreen();
    else if (document.fullscreenElement) document.exitFullscreen();
  }

  function keydown(event) {
    const target = event.composedPath()[0];
    const takesClicker = isPresenting() || root.querySelector("#release"); // The teacher's page, during a hold
    if (!takesClicker || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape" && isPresenting() && !isWall()) return present(false);
    // Only a presented page gives up its arrow keys, and then not those of a slider or a plot.
    const keepsKey = event.key.startsWith("Arrow") && (!isPresenting() || target.closest?.(USES_ARROWS));
    if (!(event.key in STEPS) || keepsKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) lab.send({ do: "step_through", by: STEPS[event.key] });
  }

  button.addEventListener("click", () => present(!isPresenting()));
  root.addEventListener("dblclick", () => isWall() && fillScreen());
  addEventListener("keydown", keydown, { capture: true, signal });
  document.addEventListener("fullscreenchange", () => !document.fullscreenElement && !isWall() && present(false), { signal });
  lab.on("shown", () => isWall() && show(true));
  signal.addEventListener("abort", () => show(false));
  if (lab.storage?.entries()[KEPT]) show(true);
  createMirror(lab);
}
