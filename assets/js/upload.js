// A learner's own files: send them in pieces, and send them again whenever the server needs them.
import { keepFiles, keptFiles } from "./kept_files.js";

const PIECE = 2 * 2 ** 20;
const KEPT = "tab:upload"; // The settings and pins that go with the files
const RESUMING = "tab:resuming";
const BROWSER = "browser";
const NOT_KEPT = "This browser cannot keep your file, so you will have to choose it again after a reload.";
const UNREADABLE = "The file could not be read. It may have been moved or changed, so choose it again.";

function base64Of(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

export function createUpload(lab) {
  const { root } = lab;
  let files = {}; // By the key that the server gave each
  let reading = null; // The last request to read the columns, which may have to wait for the files
  let resumable = null; // Set from a visit's start until its open lab has the files back
  let queue = Promise.resolve();

  // Two files must not be on their way at once.
  function inTurn(work) {
    queue = queue.then(work).catch(() => {
      lab.busy(null);
      lab.tell(UNREADABLE);
    });
  }

  // A random name that all tabs of this browser share, so that together they get one share of the server's memory
  function browserName() {
    const name = lab.storage?.entries()[BROWSER] ?? String(Math.random());
    lab.storage?.keep(BROWSER, name);
    return name;
  }

  async function sendFile(slot, file) {
    const about = { slot, name: file.name, size: file.size, browser: browserName() };
    let offset = 0;
    do {
      lab.busy({ stage: "Sending your data", done: offset / (file.size || 1) });
      const piece = await base64Of(file.slice(offset, offset + PIECE));
      const answer = await lab.send({ do: "send_piece", ...about, offset, piece });
      if (!answer.partial) return false;
      offset += PIECE;
    } while (offset < file.size);
    return true;
  }

  async function keep(newFiles) {
    files = newFiles;
    if (lab.ownsPage) await keepFiles(files).catch(() => lab.tell(NOT_KEPT));
  }

  async function sendKept(keys) {
    for (const key of keys) {
      if (!files[key]) throw new Error("The file is no longer kept");
      if (!(await sendFile("kept", files[key]))) return false;
    }
    return true;
  }

  async function open(slot, file) {
    resumable = null;
    if (!(await sendFile(slot, file))) return;
    const copy = new File([await file.arrayBuffer()], file.name); // The file on disk may change.
    let answer = await lab.send({ do: "open_file", slot });
    if (answer.wants && (await sendKept(answer.wants))) answer = await lab.send({ do: "open_file", slot });
    if (!answer.key) return;
    const known = Object.entries({ ...files, [answer.key]: copy });
    await keep(Object.fromEntries(known.filter(([key]) => answer.keep.includes(key))));
  }

  const filesOf = (visit) => Object.keys(files).filter((key) => visit.kept.includes(key));

  async function resume(visit) {
    // Meanwhile the address names other data, which a reload must not take for the learner's wish.
    lab.storage.keep(RESUMING, visit.query || "?");
    try {
      if (!(await sendKept(filesOf(visit)))) return false;
      const answer = await lab.send({ do: "resume_upload", ...visit });
      return !answer.refused;
    } finally {
      lab.storage.keep(RESUMING, "");
    }
  }

  const showsLab = () => lab.moment.includes("explore/");

  async function resumeIfLost() {
    const visit = resumable;
    if (!visit || !showsLab()) return;
    resumable = null;
    // A teacher's hold may come between the pieces. Then try again when the lab is back.
    if (filesOf(visit).length && !(await resume(visit)) && !showsLab()) resumable = visit;
  }

  async function takeKeptFiles() {
    files = await keptFiles().catch(() => ({}));
  }

  if (lab.ownsPage) inTurn(takeKeptFiles);
  lab.on("sending", (action) => {
    if (action.do === "read_columns") reading = action;
    if (action.do === "open_file") reading = null;
    if (action.do !== "open" || !action.stored[KEPT]) return;
    resumable = { kept: action.stored[KEPT], query: action.stored[RESUMING] ?? action.query };
  });
  lab.on("settled", () => resumable && inTurn(resumeIfLost));
  lab.on("frame", ({ wants, forgotten }) => {
    const action = reading;
    if (wants && action) inTurn(async () => (await sendKept(wants)) && lab.send(action));
    if (!forgotten) return;
    lab.storage?.keep(KEPT, "");
    inTurn(() => keep({}));
  });

  root.addEventListener("change", ({ target }) => {
    const [file] = target.files ?? [];
    if (!target.dataset.upload || !file) return;
    inTurn(() => open(target.dataset.upload, file));
    target.value = ""; // So that choosing the same file again counts as a change
  });
  root.addEventListener("submit", ({ target }) => {
    if (target.id === "paste-table") inTurn(() => open("data", new File([target.elements.table.value], "Pasted table")));
  });
}
