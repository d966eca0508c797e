// Progress as a file, since a browser may clear its storage. The server writes the file, and checks one that is loaded.
const LARGEST_FILE = 4_000_000; // bytes

export function createProgressFile(lab) {
  const { root, storage } = lab;

  async function load(file) {
    if (file.size > LARGEST_FILE) return lab.tell(`${file.name} is too large to be a progress file of UMAP Lab.`);
    const text = await file.text();
    const { loaded } = await lab.send({ do: "load_progress", text: text.toWellFormed(), stored: storage.entries() });
    if (!loaded || (loaded.question && !confirm(loaded.question))) return;
    for (const [key, value] of Object.entries(loaded.entries)) storage.keep(key, value);
    await lab.open();
    lab.tell(`Your progress is loaded from ${file.name}.`);
  }

  root.addEventListener("click", ({ target }) => {
    if (target.closest('[data-progress="save"]')) lab.send({ do: "save_progress", stored: storage.entries() });
  });
  root.addEventListener("change", async ({ target }) => {
    if (target.dataset.progress !== "load" || !target.files.length) return;
    await load(target.files[0]);
    target.value = ""; // So that the same file can be chosen again
  });
}
