// Fonts and pictures. Our own server has a route for them; anywhere else they come through the session.
const FONTS = [
  ["Inter", "fonts/inter.woff2", { weight: "400 700", display: "swap" }],
  ["STIX Two Math", "fonts/stix-two-math.woff2", { display: "swap" }],
];

export function createFiles(lab, model) {
  const addresses = new Map();

  async function addressOf(name) {
    if (model.static_url) return new URL(`${model.static_url}/${name}`, location.href).href;
    const answer = await lab.send({ do: "fetch", name });
    return answer.file;
  }

  function asset(name) {
    if (!addresses.has(name)) addresses.set(name, addressOf(name));
    return addresses.get(name);
  }

  // A shadow root cannot declare a font, so the document gets them.
  async function addFont([family, file, options]) {
    const isKnown = () => [...document.fonts].some((font) => font.family.replaceAll('"', "") === family);
    if (isKnown()) return;
    const address = await asset(file);
    // Another lab may have added it meanwhile.
    if (!isKnown()) document.fonts.add(new FontFace(family, `url("${address}")`, options));
  }

  for (const font of FONTS) addFont(font);
  return { asset };
}
