// The scores of the class above the axis and of the other rows below it, with the threshold across both.

import { histogram } from "./counts.js";

const BINS = 40;
const EDGE = 16;
const [TOP, MIDDLE, BOTTOM] = [22, 108, 194];

function shape(parent, tag, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

export function scoreAt(svg, clientX) {
  const { left, width } = svg.getBoundingClientRect();
  return Math.min(Math.max((clientX - left - EDGE) / (width - 2 * EDGE), 0), 1);
}

// Returns the function that moves the threshold.
export function drawPicture(svg, { ranking, colours, focus, scale }) {
  const span = Math.max(svg.clientWidth - 2 * EDGE, 1);
  const x = (score) => EDGE + score * span;
  svg.replaceChildren();
  const flagged = shape(svg, "rect", { y: TOP, height: BOTTOM - TOP, fill: colours[0], opacity: 0.12 });
  [ranking.hits, ranking.alarms].forEach((reached, side) => {
    const bins = histogram(ranking.scores, reached, BINS);
    const tallest = Math.max(...bins, 1);
    bins.forEach((rows, at) => {
      const height = rows && Math.max((rows / tallest) * (MIDDLE - TOP - 18), 1.5);
      const y = side ? MIDDLE + 1 : MIDDLE - 1 - height;
      shape(svg, "rect", { x: x(at / BINS), y, width: (0.9 * span) / BINS, height, fill: colours[side] });
    });
  });
  shape(svg, "text", { x: x(0), y: TOP + 12 }, `Rows of ${focus}`);
  shape(svg, "text", { x: x(0), y: BOTTOM - 3 }, "Other rows, on their own scale");
  for (const tick of [0, 0.25, 0.5, 0.75, 1]) {
    shape(svg, "text", { x: x(tick), y: BOTTOM + 15, "text-anchor": "middle" }, tick);
  }
  shape(svg, "text", { x: x(0.5), y: BOTTOM + 31, "text-anchor": "middle" }, `${scale} of ${focus}`);
  const handle = shape(svg, "g", { stroke: "var(--st-primary-color)", "stroke-width": 3 });
  shape(handle, "path", { d: `M0 ${TOP}V${BOTTOM}` });
  shape(handle, "circle", { cy: MIDDLE, r: 11, fill: "var(--st-background-color)" });
  shape(handle, "path", { d: `M-2 ${MIDDLE - 4}l-4 4 4 4m4 -8l4 4 -4 4`, fill: "none", "stroke-width": 1.5 });
  const label = shape(svg, "text", { y: TOP - 7, "font-weight": 600 });
  return (threshold) => {
    const place = Math.min(threshold, 1);
    handle.setAttribute("transform", `translate(${x(place)})`);
    flagged.setAttribute("x", x(place));
    flagged.setAttribute("width", x(1) - x(place));
    label.setAttribute("x", x(place));
    label.setAttribute("text-anchor", place < 0.15 ? "start" : place > 0.85 ? "end" : "middle");
    label.textContent = `Flag from ${threshold.toFixed(3)}`;
  };
}
