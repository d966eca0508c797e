// The Slider widget. It stands in the page itself, not in Panel's shadow root, so that labels and styles reach it.
export function render({ model }) {
  const { outbox, mount, playback } = window.umapLab;
  const name = model.setting;
  const control = document.createElement("div");
  control.className = "control slider";
  control.innerHTML = '<label></label><input type="range"><input type="number" inputmode="decimal">';
  const [label, range, number] = control.children;
  label.textContent = model.label;
  label.htmlFor = range.id = `slider-${name}`;
  number.setAttribute("aria-label", `${model.label} value`);

  let typing = false;
  const send = (value) => outbox.send({ do: "edit", name, value });
  const showValue = (value) => {
    range.value = value;
    if (!typing) number.value = value;
    number.style.setProperty("--digits", Math.max(String(model.end).length, number.value.length));
  };
  const showModel = () => {
    Object.assign(range, { min: model.start, max: model.end, step: model.step });
    // No bounds here: the server decides, and says why.
    number.step = model.step;
    range.disabled = number.disabled = model.disabled;
    if (name !== "iterations" || !playback.playing) showValue(model.value);
  };
  const apply = () => {
    typing = false;
    send(number.value);
  };

  range.addEventListener("input", () => {
    showValue(range.value);
    playback.scrub(name, Number(range.value));
    send(range.value);
  });
  number.addEventListener("input", (event) => {
    typing = Boolean(event.inputType);
    if (!typing) apply(); // An arrow key or the spinner
  });
  number.addEventListener("keydown", (event) => event.key === "Enter" && typing && apply());
  number.addEventListener("blur", () => typing && apply());

  // The thumb follows the server only when no edit is on its way, or it would jump back under the hand.
  addEventListener("lab:settled", showModel);
  if (name === "iterations") addEventListener("lab:step", (event) => showValue(event.detail));
  showModel();
  mount(`slider:${name}`, control);
}
