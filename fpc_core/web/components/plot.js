// A small SVG chart at the true size of its box, so that type stays readable on a phone and a projector.
// Text enters only as textContent.

const SVG = "http://www.w3.org/2000/svg";
const GRID = "#858c9933";
const LINE_HEIGHT = 19;

const MARKS = {
  circle: (r) => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`,
  square: (r) => `m${-r} ${-r}h${2 * r}v${2 * r}h${-2 * r}z`,
  diamond: (r) => `m0 ${-r}l${r} ${r}l${-r} ${r}l${-r} ${-r}z`,
  triangle: (r) => `m${-r} ${-0.7 * r}h${2 * r}l${-r} ${1.8 * r}z`,
  cross: (r) => `m${-r} ${-r}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}`,
};

function add(parent, tag, attributes = {}, text = "") {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

function drawLayer(parent, layer, place) {
  const { kind, colour, points, size = 4, opacity = 1 } = layer;
  const places = points.map(place);
  const stroke = { fill: "none", stroke: colour, "stroke-width": 2.5, "stroke-dasharray": layer.dash ?? "none", opacity };
  const path = `M${places.join("L")}`;
  if (!points.length) return;
  if (kind === "line") add(parent, "path", { d: path, ...stroke, "stroke-linejoin": "round" });
  else if (kind === "area") add(parent, "path", { d: `${path}z`, fill: colour, opacity });
  else if (kind === "text") {
    const look = { "text-anchor": layer.anchor ?? "middle", fill: colour };
    places.forEach(([x, y], at) => add(parent, "text", { x, y: y - 6, ...look }, layer.texts[at]));
  } else {
    const d = places.map((at) => `M${at}${MARKS[kind](size)}`).join("");
    add(parent, "path", layer.isOpen ? { d, ...stroke } : { d, fill: colour, opacity });
  }
}

// Returns the height that it took.
function drawKey(svg, layers, width) {
  let [left, top] = [0, 12];
  for (const layer of layers.filter(({ name }) => name)) {
    const entry = add(svg, "g");
    const swatch = { line: [[0, 0], [18, 0]], area: [[2, -7], [16, -7], [16, 7], [2, 7]] }[layer.kind] ?? [[9, 0]];
    drawLayer(entry, { ...layer, points: swatch, size: 5, opacity: layer.kind === "area" ? layer.opacity : 1 }, (at) => at);
    const needed = 36 + add(entry, "text", { x: 23, y: 5 }, layer.name).getComputedTextLength();
    if (left && left + needed - 13 > width) [left, top] = [0, top + LINE_HEIGHT];
    entry.setAttribute("transform", `translate(${left} ${top})`);
    left += needed;
  }
  return left ? top + LINE_HEIGHT : 10;
}

// An axis is { title, range: [low, high], ticks: [[value, text]] }. `height` is that of the plotting area.
function drawChart(svg, { x, y, height, layers }, width) {
  svg.replaceChildren();
  const top = drawKey(svg, layers, width);
  const labels = y.ticks.map(([, text]) => add(svg, "text", { "text-anchor": "end" }, text));
  const left = Math.max(0, ...labels.map((label) => label.getComputedTextLength())) + (y.title ? 30 : 10);
  const [right, bottom] = [width - 20, top + height];
  const scale = ([low, high], from, to) => (value) => +(from + ((value - low) / (high - low)) * (to - from)).toFixed(1);
  const [across, up] = [scale(x.range, left, right), scale(y.range, bottom, top)];
  y.ticks.forEach(([value], at) => {
    labels[at].setAttribute("transform", `translate(${left - 6} ${up(value) + 5})`);
    add(svg, "path", { d: `M${left} ${up(value)}H${right}`, stroke: GRID });
  });
  for (const [value, text] of x.ticks) add(svg, "text", { x: across(value), y: bottom + 20, "text-anchor": "middle" }, text);
  add(svg, "text", { x: (left + right) / 2, y: bottom + 42, "text-anchor": "middle" }, x.title);
  add(svg, "text", { transform: `translate(13 ${(top + bottom) / 2}) rotate(-90)`, "text-anchor": "middle" }, y.title);
  const box = { x: left, y: top - 8, width: Math.max(right - left + 8, 0), height: height + 16 };
  const area = add(svg, "svg", { ...box, viewBox: Object.values(box).join(" "), class: "plotting-area" });
  for (const layer of layers) drawLayer(area, layer, ([a, b]) => [across(a), up(b)]);
  svg.setAttribute("width", width);
  svg.setAttribute("height", bottom + 50);
}

async function saveImage(svg, name) {
  const { color, fontFamily, fontSize } = getComputedStyle(svg);
  const copy = svg.cloneNode(true);
  Object.assign(copy.style, { color, fontFamily, fontSize });
  const picture = new Image();
  picture.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  await picture.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: 3 * picture.width, height: 3 * picture.height });
  const pen = canvas.getContext("2d");
  pen.fillStyle = getComputedStyle(svg).getPropertyValue("--st-background-color") || "white";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
  Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download: `${name}.png` }).click();
}

// Fills `box`, and returns the function that draws a chart in it.
export function plot(box, name) {
  const save = Object.assign(document.createElement("button"), { className: "save", textContent: "Save image" });
  box.replaceChildren(save);
  box.classList.add("plot");
  const svg = add(box, "svg", { role: "img", "aria-label": name, fill: "currentColor" });
  save.onclick = () => saveImage(svg, name);
  let shown;
  const draw = (chart) => {
    shown = chart;
    if (chart && box.clientWidth) drawChart(svg, chart, box.clientWidth);
  };
  new ResizeObserver(() => box.clientWidth !== +svg.getAttribute("width") && draw(shown)).observe(box);
  return draw;
}
