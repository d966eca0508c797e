// During Play the map runs ahead of the server. The status line and the loss keep up with it, and the style
// sheet hides every other number that could belong to another step.

export function createPlayedNumbers(root) {
  const overwritten = new Map(); // By element: the server's words, and those that stand in for them

  function overwrite(element, reworded) {
    const before = overwritten.get(element);
    const original = before?.written === element.textContent ? before.original : element.textContent;
    const written = reworded(original);
    if (written !== element.textContent) element.textContent = written;
    overwritten.set(element, { original, written });
    if (!element.hasAttribute("aria-busy")) element.setAttribute("aria-busy", "true");
  }

  return {
    // Between the frames of a large film there is no loss to show.
    show(step, loss) {
      root.classList.toggle("ahead", true);
      const like = (number) => loss?.toFixed(number.split(".")[1]?.length ?? 0) ?? "…";
      const status = root.querySelector("#status [role=status]");
      const reworded = (line) =>
        line
          .replace(/(· Iterations )[\d,]+/, `$1${step}`)
          .replace(/(· (?:Loss|KL)\D*)([\d,.]+)$/, (_, name, number) => name + like(number));
      if (status) overwrite(status, reworded);
      for (const number of root.querySelectorAll(":is(#readouts, #meter) [data-ref=loss]")) overwrite(number, like);
    },

    end() {
      root.classList.remove("ahead");
      for (const [element, { original, written }] of overwritten) {
        if (element.textContent === written && element.hasAttribute("aria-busy")) element.textContent = original;
        element.removeAttribute("aria-busy");
      }
      overwritten.clear();
    },
  };
}
