// Arrow keys within tabs and tables, and Escape.
const ARROWS = {
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

// A table is one stop for Tab, however many numbers it holds.
export function oneTabStop(grid, stop) {
  const buttons = [...grid.querySelectorAll("tbody button")];
  const focused = buttons.find((button) => button.matches(":focus"));
  const chosen = buttons.find((button) => button.dataset.ref && button.ariaCurrent);
  stop ??= focused ?? chosen ?? buttons[0];
  for (const button of buttons) button.tabIndex = button === stop ? 0 : -1;
}

function nextTab(tab, steps) {
  const tabs = [...tab.closest("[role=tablist]").querySelectorAll("[role=tab]")];
  if (Number.isFinite(steps)) return tabs.at((tabs.indexOf(tab) + steps) % tabs.length);
  return steps < 0 ? tabs[0] : tabs.at(-1);
}

function nextCell(grid, cell, down, across) {
  const allRows = [...grid.querySelectorAll("tbody tr")].map((row) => [...row.querySelectorAll("button")]);
  const rows = allRows.filter((buttons) => buttons.length);
  const row = rows.findIndex((buttons) => buttons.includes(cell));
  const column = rows[row].indexOf(cell) + across;
  const buttons = rows[row + down] ?? rows[row];
  return buttons[Math.max(0, Math.min(column, buttons.length - 1))];
}

function move(event) {
  const { target } = event;
  const [down, across] = ARROWS[event.key];
  const grid = target.closest("[data-grid]");
  let next;
  if (target.role === "tab") {
    next = nextTab(target, down + across);
    next.click();
  } else if (grid && target.matches("tbody button")) {
    next = nextCell(grid, target, down, across);
    oneTabStop(grid, next);
  } else return;
  event.preventDefault();
  next.focus();
}

export function createKeys(lab) {
  const { root, signal } = lab;

  // Escape closes the innermost thing that is open. The browser closes a popover by itself.
  function close(event) {
    if (event.key !== "Escape" || event.defaultPrevented || root.querySelector(":popover-open")) return;
    const buttons = [...root.querySelectorAll("[data-escape]")];
    buttons.findLast((button) => button.getClientRects().length)?.click();
  }

  root.addEventListener("keydown", (event) => {
    if (event.key in ARROWS && !event.altKey && !event.metaKey) move(event);
  });
  // On a page of its own, the lab hears Escape even when nothing has the focus.
  (lab.ownsPage ? document : root).addEventListener("keydown", close, { signal });
}
