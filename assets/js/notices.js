// Messages, progress, the link to copy, and downloads.
const element = (id) => document.getElementById(id);
let link = "";

export function showMessage(text) {
  element("notice").hidden = !text;
  if (element("message").textContent !== text) element("message").textContent = text;
}

export function showBusy(busy) {
  element("busy").hidden = !busy;
  document.body.classList.toggle("busy", Boolean(busy));
  if (!busy) return;
  const [words, bar] = element("busy").children;
  words.textContent = `${busy.stage}…`;
  bar.value = busy.done;
}

export function setLink(query) {
  link = query;
}

export async function copyLink() {
  if (!link) return showMessage("No link can carry what this page shows, since it is private to you.");
  const [label, field] = element("link").children;
  field.value = new URL(link, location.href).href;
  // Browsers keep the clipboard from pages on plain http, as in most classrooms.
  const copied = await navigator.clipboard?.writeText(field.value).then(() => true, () => false);
  label.textContent = copied ? "Link copied" : "Copy this link";
  element("link").showPopover();
  field.focus();
  field.select();
}

export function save({ name, text }) {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
