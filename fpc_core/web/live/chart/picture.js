// The scatter as a PNG file, with its title and legend.

import { element } from "../dom.js";
import { freshContext, marker, stamp, strokeLine, write } from "./painting.js";

const PADDING = 14;
const LINE = 22;

export function savePicture(chart, titles, fileName) {
  const { frame, theme, parts } = chart;
  const keys = laidOut(chart.keys.filter(({ name }) => !chart.hidden.has(name)), frame.canvasWidth, theme);
  const legendTop = PADDING + LINE * (titles.length + 0.5);
  const plotTop = legendTop + LINE * ((keys.at(-1)?.line ?? 0) + 0.75);
  const [width, height] = [frame.canvasWidth + 2 * PADDING, plotTop + frame.canvasHeight + PADDING];
  const canvas = element("canvas");
  const pen = freshContext(canvas, width, height);
  pen.fillStyle = theme.paper;
  pen.fillRect(0, 0, width, height);
  titles.forEach((title, line) => {
    const look = line ? {} : { colour: theme.ink, size: 16 };
    write(pen, theme, title, PADDING, PADDING + LINE * (line + 0.5), look);
  });
  for (const { name, kind, colour, left, line } of keys) {
    const [across, down] = [PADDING + left, legendTop + LINE * line];
    if (kind === "line" || kind === "dotted") {
      strokeLine(pen, [[across, down], [across + 14, down]], colour, { width: 2, dash: kind === "line" ? [] : [2, 3] });
    } else {
      stamp(pen, marker(kind, kind === "diamond" ? 11 : 7, colour, theme), across + 7, down);
    }
    write(pen, theme, name, across + 18, down);
  }
  for (const layer of [parts.back, parts.middle, parts.front]) {
    pen.drawImage(layer, PADDING, plotTop, frame.canvasWidth, frame.canvasHeight);
  }
  element("a", { href: canvas.toDataURL("image/png"), download: fileName }).click();
}

function laidOut(keys, width, theme) {
  const ruler = element("canvas").getContext("2d");
  ruler.font = `13px ${theme.font}`;
  let [left, line] = [0, 0];
  return keys.map((key) => {
    const room = 30 + ruler.measureText(key.name).width;
    if (left > 0 && left + room > width) [left, line] = [0, line + 1];
    left += room;
    return { ...key, left: left - room, line };
  });
}
