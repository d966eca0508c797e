// Put each Slider widget in its slot, and give its changes their turn among the other actions.
export function createSliders(lab, model) {
  const { root } = lab;
  const hosts = new Map();
  let locked = [];
  const played = new Set(); // The sliders whose thumbs Play is moving
  const hold = (name, value) => hosts.get(name)?.dispatchEvent(new CustomEvent("hold", { detail: value }));

  // Panel draws only those children that stand in the page, so one without a slot waits here.
  const wings = Object.assign(document.createElement("div"), { hidden: true });
  root.append(wings);

  function mountNew() {
    const elements = model.get_child("sliders");
    model.sliders.forEach((slider, index) => {
      const name = slider.data.setting;
      const host = elements[index];
      if (!host || hosts.get(name) === host) return;
      hosts.set(name, host);
      const lock = document.createElement("fieldset");
      lock.role = "presentation";
      lock.style.display = "contents";
      lock.append(host);
      wings.append(lock);
      lab.mount(`slider:${name}`, lock);
    });
    showLocks();
  }

  function showLocks() {
    for (const [name, host] of hosts) host.parentElement.disabled = locked.includes(name);
  }

  lab.on("part", ({ kind, value }) => {
    if (kind !== "locked") return;
    locked = value.split(" ");
    showLocks();
  });

  root.addEventListener("slide", ({ detail: { name, value, commit } }) => {
    lab.emit("scrub", { name, value });
    // Panel carries the value. The message that follows it has the session answer at once.
    lab.send({ do: "edit", name, value }, () => {
      commit();
      return { do: "settle" };
    });
  });
  root.addEventListener("typing", ({ detail }) => lab.emit("scrub", detail));
  lab.on("step", ({ name, value }) => {
    if (value === null) played.delete(name);
    else played.add(name);
    if (value !== null || lab.settled) hold(name, value);
  });
  // A thumb follows the server only when no edit is on its way, or it would jump back under the hand.
  lab.on("settled", () => {
    for (const name of hosts.keys()) if (!played.has(name)) hold(name, null);
  });
  model.on("sliders", mountNew);
  mountNew();

  return {
    get drawn() {
      return [...root.querySelectorAll('[data-slot^="slider:"]')].every((slot) => slot.querySelector("input"));
    },
  };
}
