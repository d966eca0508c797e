// The Page component. Its scripts arrive as text in the model, since a notebook has no route to fetch them from.
const IMPORT = /from "\.\/([\w.-]+)"/g;
const addresses = new Map(); // Two pages in one notebook share the modules, which hold no state.

// Give a script an address, after doing so for each script that it imports.
function addressOf(name, scripts) {
  if (!addresses.has(name)) {
    const text = scripts[name].replace(IMPORT, (_, imported) => `from "${addressOf(imported, scripts)}"`);
    const module = new Blob([text, `\n//# sourceURL=umap-lab/${name}`], { type: "text/javascript" });
    addresses.set(name, URL.createObjectURL(module));
  }
  return addresses.get(name);
}

export async function render({ model, el }) {
  const { scripts, ...setup } = JSON.parse(model.bundle_text);
  const { createLab } = await import(addressOf("main.js", scripts));
  createLab(model, el, setup);
}
