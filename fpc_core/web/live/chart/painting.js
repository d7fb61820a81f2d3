// The scatter's layers, each painted on a canvas in CSS pixels.

import { ticks } from "./frame.js";

/** A canvas's pen, in its first state and with one pixel for each of the screen's. It draws on a clear canvas. */
export function freshContext(canvas, width, height) {
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

export function clipTo(pen, frame) {
  pen.beginPath();
  pen.rect(frame.left, frame.top, frame.width, frame.height);
  pen.clip();
}

export function strokeLine(pen, corners, colour, { width = 1, dash = [], alpha = 1 } = {}) {
  pen.save();
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, globalAlpha: alpha, lineJoin: "round" });
  pen.setLineDash(dash);
  pen.beginPath();
  for (const corner of corners) pen.lineTo(...corner);
  pen.stroke();
  pen.restore();
}

export function fillArea(pen, corners, colour, alpha) {
  pen.save();
  Object.assign(pen, { fillStyle: colour, globalAlpha: alpha });
  pen.beginPath();
  for (const corner of corners) pen.lineTo(...corner);
  pen.fill();
  pen.restore();
}

/** With a halo in the page's colour, so that it reads on top of markers. */
export function write(pen, theme, text, x, y, { align = "left", colour = theme.muted, size = 13 } = {}) {
  pen.save();
  Object.assign(pen, { font: `${size}px ${theme.font}`, textAlign: align, textBaseline: "middle" });
  Object.assign(pen, { fillStyle: colour, strokeStyle: theme.paper, lineWidth: 3, lineJoin: "round" });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
  pen.restore();
}

export function paintAxes(pen, frame, scene, theme) {
  for (const y of ticks(frame.y0, frame.y1, frame.height / 42)) {
    const down = Math.round(frame.down(y)) + 0.5;
    strokeLine(pen, [[frame.left, down], [frame.right, down]], theme.ink, { alpha: y === 0 ? 0.3 : 0.08 });
    write(pen, theme, String(y), frame.left - 6, down, { align: "right", size: 12 });
  }
  for (const percentage of ticks(100 * frame.x0, Math.min(100 * frame.x1, 100), frame.width / 52)) {
    const across = frame.across(percentage / 100);
    write(pen, theme, `${percentage}%`, across, frame.bottom + 12, { align: "center", size: 12 });
  }
  write(pen, theme, scene.axes[0], frame.left + frame.width / 2, frame.bottom + 32, { align: "center" });
  pen.save();
  pen.rotate(-Math.PI / 2);
  write(pen, theme, scene.axes[1], -frame.top - frame.height / 2, 9, { align: "center" });
  pen.restore();
}

export function paintBound(pen, frame, scene) {
  const corners = scene.bound.x.map((x, at) => [frame.across(x), frame.down(scene.bound.y[at])]);
  const floor = [1, 0].map((x) => [frame.across(x), frame.down(0)]);
  fillArea(pen, [...corners, ...floor], scene.colours.neutral, 0.06);
  strokeLine(pen, corners, scene.colours.neutral, { width: 1.75 });
}

const markers = new Map();

/** A marker drawn once, to be stamped many times. */
export function marker(kind, size, colour, theme) {
  const key = [kind, size, colour, theme.paper, devicePixelRatio].join();
  if (!markers.has(key)) markers.set(key, newMarker(kind, size, colour, theme));
  return markers.get(key);
}

function newMarker(kind, size, colour, theme) {
  const side = size + 4;
  const image = document.createElement("canvas");
  const pen = freshContext(image, side, side);
  const [middle, half] = [side / 2, size / 2];
  if (kind === "dot") {
    pen.fillStyle = colour;
    pen.arc(middle, middle, half, 0, 2 * Math.PI);
    pen.fill();
  } else if (kind === "square") {
    Object.assign(pen, { strokeStyle: colour, lineWidth: 1.25 });
    pen.strokeRect(middle - half, middle - half, size, size);
  } else {
    const corners = [[middle, 2], [side - 2, middle], [middle, side - 2], [2, middle], [middle, 2]];
    strokeLine(pen, corners, theme.paper, { width: 2 });
    fillArea(pen, corners, colour, 1);
  }
  return { image, side };
}

export function stamp(pen, { image, side }, across, down) {
  // On whole pixels the image is copied, which is sharper and several times as fast as resampling it.
  const snapped = (place) => Math.round((place - side / 2) * devicePixelRatio) / devicePixelRatio;
  const size = image.width / devicePixelRatio;
  pen.drawImage(image, snapped(across), snapped(down), size, size);
}

export function paintBand(pen, frame, scene, stop, theme) {
  const [left, right] = stop.band.map((x) => frame.across(x));
  const edge = (across) => [[across, frame.top], [across, frame.bottom]];
  fillArea(pen, [...edge(left), ...edge(right).reverse()], theme.accent, 0.09);
  for (const across of [left, right]) strokeLine(pen, edge(across), theme.accent, { dash: [4, 3], alpha: 0.8 });
  if (right < frame.left || left > frame.right) return;
  const fitsRight = right < frame.right - 115;
  const across = fitsRight ? right + 6 : Math.min(right, frame.right) - 6;
  const look = { align: fitsRight ? "left" : "right", colour: theme.accent };
  write(pen, theme, `min support ${stop.text}`, across, frame.top + 9, look);
}

export function paintRing(pen, across, down, colour, theme) {
  for (const [strokeStyle, lineWidth] of [[theme.paper, 5], [colour, 2.5]]) {
    Object.assign(pen, { strokeStyle, lineWidth });
    pen.beginPath();
    pen.arc(across, down, 10, 0, 2 * Math.PI);
    pen.stroke();
  }
}
