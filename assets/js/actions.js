// What clicks, keys and forms mean. The HTML says it in data attributes:
// data-do names an action and the other data-* are its arguments; data-edit names a setting.
import { outbox } from "./connection.js";
import { copyLink, showBusy, showMessage } from "./notices.js";
import { playback } from "./playback.js";
import { plots } from "./plots.js";
import { oneTabStop, restoreFields } from "./regions.js";

const PIECE = 2 ** 20;

function send(action) {
  if (!["choose", "back", "show_tab", "pick"].includes(action.do)) playback.stop();
  return outbox.send(action);
}

async function edit(field) {
  const answer = await send({ do: "edit", name: field.dataset.edit, value: field.value });
  if (answer.refused) restoreFields();
}

async function act(button) {
  const { confirm: question, ...action } = button.dataset;
  const region = button.getAttribute("aria-controls");
  if (question && !confirm(question)) return;
  await send(action);
  // Go along to what the button has changed, which may be out of sight.
  if (region) document.querySelector(`#${region} [data-focus]`)?.focus();
}

let cameFrom = null; // A selector for the number that opened the card

async function choose(number, byKeyboard) {
  const { ref, deeper } = number.dataset;
  if (deeper === undefined) cameFrom = `#${number.closest("#bench > *").id} [data-ref="${ref}"]`;
  await send({ do: "choose", ref, deeper: deeper !== undefined });
  if (byKeyboard) document.getElementById("card-title")?.focus();
  // On a narrow screen the card may be out of sight.
  document.getElementById("card").scrollIntoView({ block: "nearest" });
}

const returnFromCard = () => cameFrom && document.querySelector(cameFrom)?.focus();

async function upload(file, name) {
  for (let offset = 0; ; offset += PIECE) {
    showBusy({ stage: "Reading your table", done: offset / (file.size || 1) });
    const address = await new Promise((resolve) => {
      const reader = new FileReader();
      reader.onloadend = () => resolve(reader.result);
      reader.readAsDataURL(file.slice(offset, offset + PIECE));
    });
    if (address === null) return showBusy(), showMessage(`${name} could not be read.`);
    const answer = await send({ do: "send_table", name, size: file.size, offset, piece: address.split(",")[1] ?? "" });
    if (!answer.partial) return;
  }
}

function click({ target, detail }) {
  const button = target.closest("button");
  if (!button) return;
  const data = button.dataset;
  if (data.ref) choose(button, detail === 0);
  else if (button.id === "card-close") send({ do: "back" }).then(returnFromCard);
  else if (data.skip) document.querySelector(data.skip)?.focus();
  else if (data.row) send({ do: "pick", row: Number(data.row) });
  else if (data.edit) edit(button);
  else if (data.do) act(button);
  else if (data.turn) plots.get(data.plot).turn(...data.turn.split(",").map(Number));
  else if (data.zoom) plots.get(data.plot).zoomBy(Number(data.zoom));
  else if (button.id === "play") playback.toggle(Number(data.step));
  else if (button.id === "copy-link") copyLink();
  else if (button.id === "dismiss") showMessage("");
}

function change({ target }) {
  if (target.dataset.edit) edit(target);
  else if (target.id === "table-file" && target.files.length) {
    upload(target.files[0], target.files[0].name).then(() => (target.value = ""));
  }
}

function submit(event) {
  event.preventDefault();
  const form = event.target;
  if (form.id === "paste-table") return upload(new Blob([form.elements.table.value]), "Pasted table");
  const action = { ...form.dataset };
  for (const [name, value] of new FormData(form, event.submitter)) {
    if (name.endsWith("[]")) (action[name.slice(0, -2)] ??= []).push(value);
    else action[name] = value;
  }
  send(action);
}

const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0], Home: [0, -Infinity], End: [0, Infinity] };

function keydown(event) {
  const { target, key } = event;
  if (key === "Escape" && target.closest("#card")) return returnFromCard();
  const [down, across] = ARROWS[key] ?? [];
  if (down === undefined || event.altKey || event.metaKey) return;
  const grid = target.closest("[data-grid]");
  let next;
  if (target.role === "tab") {
    const tabs = [...target.parentNode.children];
    next = tabs.at({ Home: 0, End: -1 }[key] ?? (tabs.indexOf(target) + across + down) % tabs.length);
    next.click();
  } else if (grid && target.closest("tbody")) {
    const rows = [...grid.querySelectorAll("tbody tr")].map((row) => [...row.querySelectorAll("button")]);
    const filled = rows.filter((row) => row.length);
    const row = filled.findIndex((buttons) => buttons.includes(target));
    const buttons = filled[row + down] ?? filled[row];
    next = buttons[Math.max(0, Math.min(filled[row].indexOf(target) + across, buttons.length - 1))];
    oneTabStop(grid, next);
  } else return;
  event.preventDefault();
  next.focus();
}

export function listen() {
  for (const handler of [click, change, submit, keydown]) document.addEventListener(handler.name, handler);
  // Inside another site's frame, browsers refuse the autofocus attribute.
  document.addEventListener("toggle", ({ target }) => target.querySelector(":popover-open > button")?.focus({ preventScroll: true }), true);
  plots.onPick = (row) => send({ do: "pick", row });
}
