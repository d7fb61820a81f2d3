// Small helpers for building the page. Strings are always added as text, never as markup.

export function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function shape(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

/** The elements under `root` by their `data-part`. */
export function partsOf(root) {
  return Object.fromEntries([...root.querySelectorAll("[data-part]")].map((node) => [node.dataset.part, node]));
}

/** Screen readers announce a status whenever its text is set, so the same text is not set again. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export function swatch(kind, colour) {
  return element("i", { class: `swatch ${kind}`, style: `--colour: ${colour}` });
}

const grouped = new Intl.NumberFormat("en-US");

export function whole(number) {
  return grouped.format(number);
}

export function counted(number, noun) {
  return `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function percent(share) {
  return `${(100 * share).toFixed(1)}%`;
}

export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}
