// Messages, progress, the link to copy, and downloads.
const PRIVATE = "No link can carry what this page shows, since it is private to you.";
const PATIENCE = 8000; // milliseconds
const NO_PYTHON =
  "The lab is waiting for Python. If no cell is running, run this one again. " +
  "JupyterLab needs the package pyviz_comms in its own environment.";

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// The server's file comes as its text, or as base64.
function save({ name, text, base64 }) {
  const content = base64 ? Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)) : text;
  download(name, new Blob([content]));
}

export function createNotices(lab) {
  const { root } = lab;
  const element = (id) => root.querySelector(`#${id}`);

  function tell(text) {
    element("notice").hidden = !text;
    if (element("message").textContent !== text) element("message").textContent = text;
  }

  function busy(work) {
    element("busy").hidden = !work;
    root.classList.toggle("busy", Boolean(work));
    if (!work) return;
    const [words, bar] = element("busy").children;
    words.textContent = `${work.stage}…`;
    bar.value = work.done;
  }

  let link = "";
  let awaitsAnswers = false;

  async function copyLink() {
    // An edit on its way belongs in the link. Its answer brings the new link, without waiting for the fit.
    awaitsAnswers = !lab.idle;
    if (awaitsAnswers) return;
    if (!link) return tell(PRIVATE);
    const field = element("link-field");
    field.value = new URL(link, location.href).href;
    // Browsers keep the clipboard from pages on plain http, as in most classrooms.
    const copied = await navigator.clipboard?.writeText(field.value).then(() => true, () => false);
    field.labels[0].textContent = copied ? "Link copied" : "Copy this link";
    element("link").showPopover();
    field.focus();
    field.select();
  }

  lab.on("part", ({ kind, value }) => {
    if (kind === "link") link = value;
  });
  // A notebook that was saved and opened again shows the lab with no Python behind it.
  const impatience = lab.ownsPage ? null : setTimeout(() => tell(NO_PYTHON), PATIENCE);
  lab.on("frame", (frame) => {
    clearTimeout(impatience);
    if (frame.message !== undefined) tell(frame.message);
    if (frame.busy || frame.settled) busy(frame.busy);
    if (frame.download) save(frame.download);
    if (frame.answered && awaitsAnswers) queueMicrotask(copyLink);
  });
  element("copy-link").addEventListener("click", copyLink);
  element("dismiss").addEventListener("click", () => tell(""));
  return { tell, busy, save };
}
