// The Slider widget: a native range input, with a number field beside it.
export function render({ model, el }) {
  const control = document.createElement("div");
  control.className = "control slider";
  control.innerHTML = '<label></label><input type="range"><input type="number" inputmode="decimal">';
  const [label, range, number] = control.children;
  range.id = `slider-${model.setting}`;
  label.htmlFor = range.id;

  // The inputs stand in the page's own tree and show through a slot, so that the page's styles reach them.
  const { host } = el.getRootNode();
  host.replaceChildren(control);
  el.append(document.createElement("slot"));

  let typing = false;
  let held = false; // The thumb is ahead of the server: under the hand, or moved by Play.

  function showValue(value) {
    range.value = value;
    if (!typing) number.value = value;
    number.style.setProperty("--digits", Math.max(String(model.end).length, number.value.length));
  }

  function showModel() {
    label.textContent = model.label;
    number.ariaLabel = `${model.label} value`;
    Object.assign(range, { min: model.start, max: model.end, step: model.step });
    // The number field has no bounds: the server decides, and says why.
    number.step = model.step;
    if (!held) showValue(model.value);
  }

  // The page decides when the new value goes to the server, so that it keeps its turn among the other actions.
  function propose(input) {
    const value = input.value === "" ? null : Number(input.value);
    const detail = { name: model.setting, value, commit: () => (model.value = value) };
    typing = false;
    held = true;
    if (value !== null) showValue(value);
    host.dispatchEvent(new CustomEvent("slide", { bubbles: true, detail }));
  }

  range.addEventListener("input", () => propose(range));
  number.addEventListener("input", () => {
    typing = true;
    host.dispatchEvent(new CustomEvent("typing", { bubbles: true, detail: { name: model.setting, value: null } }));
  });
  // Every browser reports a change for an arrow key, the spinner, Enter and leaving the field.
  number.addEventListener("change", () => propose(number));
  // Play must not write into a field that the learner is about to type in.
  number.addEventListener("focus", () => (typing = held));
  number.addEventListener("blur", () => {
    typing = false;
    showValue(held ? range.value : model.value);
  });
  number.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // Or a change would follow.
    if (typing) propose(number);
  });

  // The page holds the thumb at a value, or with null lets it follow the model again.
  host.addEventListener("hold", ({ detail: value }) => {
    held = value !== null;
    showValue(value ?? model.value);
  });
  model.on(["label", "value", "start", "end", "step"], showModel);
  showModel();
}
