// What the learner has typed but not yet sent is theirs. It outlasts a hold, another tab of the page, and a reload.
const KEY = "umap-lab-drafts";
const MOST_KEPT = 30;
const TEXT_FIELDS = "form :is(textarea, input:is(:not([type]), [type=text], [type=number], [type=search]))";

function readDrafts() {
  try {
    return new Map(JSON.parse(sessionStorage.getItem(KEY)));
  } catch {
    return new Map();
  }
}

function writeDrafts(drafts) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify([...drafts].slice(-MOST_KEPT)));
  } catch {
    // Without storage, a draft still outlasts everything but a reload.
  }
}

export function createDrafts(lab) {
  const { root, ownsPage, signal } = lab;
  const drafts = ownsPage ? readDrafts() : new Map();
  const touched = new Map(); // Each field that was changed and not yet sent, with its key at the time

  // An answer belongs to the screen that asked for it. A field marked data-keeps belongs to none.
  function keyOf(field) {
    const screen = "keeps" in field.dataset ? "" : lab.moment;
    return JSON.stringify([screen, field.form?.dataset.do, field.name, field.id]);
  }

  root.addEventListener("input", ({ target }) => {
    if (!target.form && !target.matches("[data-edit]")) return;
    touched.set(target, keyOf(target));
    if (target.matches(TEXT_FIELDS)) drafts.set(keyOf(target), target.value);
  });
  root.addEventListener("change", ({ target }) => target.dataset.edit && touched.delete(target));
  if (ownsPage) addEventListener("pagehide", () => writeDrafts(drafts), { signal });

  return {
    // Whether the server's HTML must leave this field alone
    holds(field, fresh) {
      const isTheirs = touched.has(field) ? touched.get(field) === keyOf(field) : field.matches("[data-keeps]");
      return isTheirs && field.name === fresh.name && field.id === fresh.id;
    },

    // The form is sent. Returns a function that takes its drafts back, for when the server does not accept it.
    release(form) {
      const keys = [...form.elements].map(keyOf);
      const released = [...drafts].filter(([key]) => keys.includes(key));
      for (const key of keys) drafts.delete(key);
      for (const field of form.elements) touched.delete(field);
      return () => {
        for (const [key, text] of released) drafts.set(key, text);
      };
    },

    restore() {
      for (const [field, key] of touched) if (!field.isConnected || key !== keyOf(field)) touched.delete(field);
      for (const field of root.querySelectorAll(TEXT_FIELDS)) {
        const text = drafts.get(keyOf(field));
        if (!text || field.value === text) continue;
        field.value = text;
        touched.set(field, keyOf(field));
        for (const fold of root.querySelectorAll("details")) fold.open ||= fold.contains(field);
      }
    },
  };
}
