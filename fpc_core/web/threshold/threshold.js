// The controls of the threshold. Users' text enters the page only as textContent.

import { countsAt, hasCosts, thresholdOf } from "./counts.js";
import { drawPicture, scoreAt } from "./picture.js";

const NO_THRESHOLD = { threshold: null, miss_cost: null, alarm_cost: null, capacity: null };
const QUIET_MS = 400;

const views = new WeakMap();
const percent = (part, whole) => (whole ? `${((100 * part) / whole).toFixed(1)}%` : "–");
const written = (number) => number.toLocaleString("en-US", { maximumFractionDigits: 2 });
const keyOf = (wanted) => Object.keys(NO_THRESHOLD).map((name) => wanted[name]).join();

function hint(wanted, use) {
  if (keyOf(wanted) === keyOf(NO_THRESHOLD)) return "Drag the threshold, or give both costs, or the rows that you can act on.";
  if ((wanted.miss_cost === null) !== (wanted.alarm_cost === null)) return "Give the other cost too.";
  return use;
}

function createView(root) {
  const part = (selector) => root.querySelector(selector);
  const [svg, slider] = [part("svg"), part("input[type=range]")];
  const fields = [...root.querySelectorAll("input[type=number]")];
  const sent = new Set();
  let data, wanted, moveThreshold, send, timer, isDragging;

  function paint(typedIn) {
    const threshold = thresholdOf(data.ranking, wanted);
    const counts = countsAt(data.ranking, threshold);
    const cost = counts.misses * wanted.miss_cost + counts.alarms * wanted.alarm_cost;
    moveThreshold(threshold);
    slider.value = threshold;
    for (const [name, rows] of Object.entries(counts)) part(`#${name}`).textContent = written(rows);
    part("#precision").textContent = percent(counts.hits, counts.hits + counts.alarms);
    part("#recall").textContent = percent(counts.hits, counts.hits + counts.misses);
    part("#cost").textContent = hasCosts(wanted) ? written(cost) : "–";
    part("#hint").textContent = typedIn?.validationMessage || hint(wanted, data.use);
    part("button").disabled = keyOf(wanted) === keyOf(NO_THRESHOLD);
    for (const field of fields) {
      const shown = field.value === "" ? null : field.valueAsNumber;
      if (field !== typedIn && shown !== wanted[field.name]) field.value = wanted[field.name] ?? "";
    }
  }

  function keep() {
    clearTimeout(timer);
    sent.add(keyOf(wanted));
    send("wanted", { ...wanted, id: Math.random() });
  }

  function change(changes, typedIn) {
    wanted = { ...wanted, ...changes };
    paint(typedIn);
    clearTimeout(timer);
    timer = isDragging ? null : setTimeout(keep, QUIET_MS);
  }

  function redraw() {
    moveThreshold = drawPicture(svg, data);
    paint(root.activeElement?.type === "number" ? root.activeElement : null);
  }

  const drawAt = (threshold) => change({ threshold: Number(threshold.toFixed(3)), capacity: null });
  svg.onpointerdown = (event) => {
    isDragging = true;
    svg.setPointerCapture(event.pointerId);
    // A finger that comes down may only mean to scroll.
    if (event.pointerType !== "touch") drawAt(scoreAt(svg, event.clientX));
  };
  svg.onpointermove = (event) => isDragging && drawAt(scoreAt(svg, event.clientX));
  svg.onpointerup = (event) => {
    isDragging = false;
    drawAt(scoreAt(svg, event.clientX));
    keep();
  };
  svg.onpointercancel = () => {
    isDragging = false;
    change({});
  };
  slider.oninput = () => drawAt(slider.valueAsNumber);
  slider.onblur = keep;
  part("button").onclick = () => {
    change(NO_THRESHOLD);
    keep();
  };
  for (const field of fields) {
    field.oninput = () => {
      const value = field.value !== "" && field.validity.valid ? field.valueAsNumber : null;
      change({ [field.name === "threshold" ? "capacity" : "threshold"]: null, [field.name]: value }, field);
    };
    field.onchange = keep;
  }
  new ResizeObserver(redraw).observe(svg);

  return (component) => {
    const arrived = keyOf(component.data.wanted);
    // The server's echo of an earlier move must not undo a later one.
    if (!data || (arrived !== keyOf(data.wanted) && !sent.has(arrived))) wanted = component.data.wanted;
    if (arrived === keyOf(wanted)) sent.clear();
    [data, send] = [component.data, component.setStateValue];
    part("#focus").textContent = data.focus;
    for (const field of fields) [field.previousSibling.textContent, field.title] = data.fields[field.name];
    redraw();
  };
}

export default function (component) {
  const root = component.parentElement;
  const body = root.querySelector(".threshold");
  if (!views.has(body)) views.set(body, createView(root));
  views.get(body)(component);
}
