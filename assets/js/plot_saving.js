// Save a plot for slides. The server writes the SVG of what is in view, and the browser makes a PNG of that.
import { download } from "./notices.js";
import { cameraOn, lens, pointAt } from "./plot_geometry.js";

const PNG_SCALE = 2;
const MARGIN = 30; // pixels
const MENU = (icon) => `
  <summary aria-label="Save this picture" title="Save this picture">${icon}</summary>
  <div class="plot-menu">
    <label><input type="checkbox" name="together"> With the pictures beside it</label>
    <label><input type="checkbox" name="caption" checked> With the settings as a caption</label>
    <label><input type="checkbox" name="marks"> With the inspected point's marks</label>
    <div><button type="button" value="svg">Save SVG</button><button type="button" value="png">Save PNG</button></div>
  </div>`;

function asSeen({ name, eye: liveEye, drawing, flat, standIn, turn, large, element }) {
  // In the middle of a morph or of Play, it is the plot's own drawing that is saved.
  const eye = standIn ? lens(cameraOn(flat.box, liveEye, drawing.equal, MARGIN), liveEye) : liveEye;
  const [left, right, bottom, top] = eye.shown;
  const isInView = (row) => {
    const { x, y } = pointAt(flat.places, row);
    return x >= left && x <= right && y >= bottom && y <= top;
  };
  const pictures = large ? { pictures: large.rows.filter(isInView), picture_size: large.size } : {};
  const heading = element.closest(".panels > *, .pane")?.querySelector("h2, .remark");
  const note = heading?.querySelector("small")?.textContent ?? "";
  // A note with a score in it is worth keeping. Any other says what to do on the page.
  const title = [heading?.firstChild?.textContent.trim(), note.includes("%") && note].filter(Boolean).join(" ").slice(0, 200);
  return { name, title, shown: eye.shown, width: eye.width, height: eye.height, ...turn, ...pictures };
}

async function asPng(svg) {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode();
  URL.revokeObjectURL(image.src);
  const [width, height] = [PNG_SCALE * image.width, PNG_SCALE * image.height];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

export function createSaveMenu(view, shownViews, icon) {
  const menu = Object.assign(document.createElement("details"), { innerHTML: MENU(icon) });
  const box = (name) => menu.querySelector(`[name=${name}]`);
  const companions = () => shownViews().filter((other) => other.eye && other.element.closest("#views"));

  async function save(kind) {
    const views = box("together").checked && companions().includes(view) ? companions() : [view];
    const options = { caption: box("caption").checked, marks: box("marks").checked };
    const { picture } = await view.lab.send({ do: "save_plot", plots: views.map(asSeen), ...options });
    if (!picture) return;
    const svg = new Blob([picture.svg], { type: "image/svg+xml" });
    download(`${picture.name}.${kind}`, kind === "png" ? await asPng(svg) : svg);
  }

  function close() {
    menu.open = false;
    menu.firstElementChild.focus();
  }

  menu.addEventListener("toggle", () => {
    box("together").parentNode.hidden = companions().length < 2 || !companions().includes(view);
    box("marks").parentNode.hidden = !view.holdsPoints;
  });
  menu.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    close();
    save(target.value);
  });
  menu.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !menu.open) return;
    event.stopPropagation();
    close();
  });
  view.lab.root.addEventListener("pointerdown", ({ target }) => {
    if (!menu.contains(target)) menu.open = false;
  });
  return menu;
}
