// The host of the offline file and of a notebook's frame. Every cell is in the page.

import { LiveView } from "./view.js";

const bytes = Uint8Array.from(atob(document.getElementById("content").textContent), (byte) => byte.charCodeAt(0));
const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
const { scene, pieces, opening } = await new Response(unzipped).json();
const isFramed = location.protocol === "about:";

const view = new LiveView(document.querySelector(".live"), {
  waiting: "",
  settled({ support, delta, pattern }) {
    const parameters = [["min_support", support], ["delta", delta], ...pattern.map((item) => ["pattern", item])];
    const write = () => history.replaceState(null, "", `#${new URLSearchParams(parameters)}`);
    clearTimeout(this.writing);
    if (!isFramed) this.writing = setTimeout(write, 200); // Browsers refuse many writes in a row.
  },
  typed(name, value) {
    const holds = name === "pattern" ? `the patterns that were mined${scene.unnamed === null ? "" : " and may be named"}` : "the slider’s stops";
    view.complain(`${[value].flat().join(" and ")} is not in this file, which holds only ${holds}.`);
  },
});

function followAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const stop = (stops, ...keys) => keys.map((key) => stops.find((own) => own.key === key)).find(Boolean);
  const support = stop(scene.supports, given.get("min_support"), opening.support);
  const mayLeave = !scene.cross || support.key === opening.support;
  const delta = stop(scene.deltas, mayLeave && given.get("delta"), opening.delta);
  view.goTo({ support, delta, pattern: given.getAll("pattern") });
}

/** Take the notebook's light or dark look, and as much of its height as the view needs. */
function fitFrame(frame) {
  const { style } = document.documentElement;
  const [red, green, blue] = parent.getComputedStyle(frame).color.match(/[\d.]+/g).map(Number);
  style.colorScheme = frame.style.colorScheme = red + green + blue > 384 ? "dark" : "light";
  new ResizeObserver(() => (frame.style.height = `${document.body.offsetHeight + 1}px`)).observe(document.body);
}

if (isFramed) document.documentElement.style.setProperty("--plot-height", "360px");
if (isFramed && window.frameElement) fitFrame(window.frameElement);
view.load(scene);
view.receive(pieces);
followAddress();
window.onhashchange = followAddress;
matchMedia("(prefers-color-scheme: dark)").onchange = () => view.render();
