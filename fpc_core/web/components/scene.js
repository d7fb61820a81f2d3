// A lesson's controls and pictures. The server works out frames ahead of the hand; this looks one up.

import { plot } from "./plot.js";

const scenes = new WeakMap();

function element(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// The lessons' own sentences, in which ** marks what is bold.
function say(place, sentence) {
  place.replaceChildren();
  sentence.split("**").forEach((textContent, at) => element(place, at % 2 ? "b" : "span", { textContent }));
}

function addControl(parent, { label, texts, isSwitch }, start, onMove, onRelease) {
  const row = element(parent, "label", { className: "control" });
  if (isSwitch) {
    const box = element(row, "input", { type: "checkbox", checked: Boolean(start) });
    element(row, "span", { textContent: label });
    box.onchange = () => (onMove(Number(box.checked)), onRelease());
    return;
  }
  element(row, "span", { textContent: label });
  const value = element(row, "b");
  const slider = element(row, "input", { type: "range", max: texts.length - 1, ariaLabel: label, value: start });
  const show = () => (slider.ariaValueText = value.textContent = texts[slider.value]);
  slider.oninput = () => (show(), onMove(Number(slider.value)));
  slider.onchange = onRelease;
  show();
}

function build(root, data) {
  root.replaceChildren();
  const [controls, panels] = ["controls", "panels"].map((className) => element(root, "div", { className }));
  const finding = element(root, "p", { className: "finding", role: "status", ariaLabel: "Finding" });
  const scene = { name: data.name, at: [...data.at], frames: {} };
  const views = data.panels.map((panel) => {
    const section = element(panels, "section");
    return { panel, heading: element(section, "h3"), draw: plot(element(section, "div"), panel.name) };
  });
  scene.paint = () => {
    const frame = scene.frames[scene.at.join()];
    finding.ariaBusy = String(!frame);
    say(finding, frame?.finding ?? "Not worked out yet…");
    views.forEach(({ panel, heading, draw }, at) => {
      heading.textContent = frame?.headings[at] ?? "";
      draw({ ...panel, layers: [...panel.layers, ...(frame?.layers[at] ?? [])] });
    });
  };
  data.controls.forEach((control, at) => {
    const move = (position) => ((scene.at[at] = position), scene.paint());
    addControl(controls, control, scene.at[at], move, () => scene.report("at", [...scene.at]));
  });
  return scene;
}

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".scene");
  if (scenes.get(root)?.name !== data.name) scenes.set(root, build(root, data));
  const scene = scenes.get(root);
  scene.report = setStateValue;
  Object.assign(scene.frames, data.frames);
  scene.paint();
}
