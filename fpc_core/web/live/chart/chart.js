// The scatter. The axes and the cloud are kept on canvases of their own, and repainted only when they change.

import { element, setText, swatch } from "../dom.js";
import { Frame, rangeUpTo } from "./frame.js";
import { clipTo, fillArea, freshContext, marker, paintAxes, paintBand, paintBound } from "./painting.js";
import { paintRing, stamp, strokeLine, write } from "./painting.js";
import { Strip } from "./strip.js";

const MOST_LEGEND_CLASSES = 4;
const MARKER_REACH = 7; // In pixels, from its point.

export class Chart {
  constructor(parts) {
    this.parts = parts;
    this.hidden = new Set();
    this.range = null; // The visitor's zoom; null shows the whole bound.
    this.sketch = null; // The corners of a drag under way, in pixels.
    this.painted = {};
    this.resizes = new ResizeObserver(() => this.paint());
    this.resizes.observe(parts.plot);
  }

  load(cloud) {
    const [old, scene] = [this.cloud?.scene, cloud.scene];
    if (old?.rows !== scene.rows || old.axes[1] !== scene.axes[1]) this.range = null;
    Object.assign(this, { cloud, shown: null, painted: {}, keys: legendKeys(scene) });
    this.parts.legend.replaceChildren(...this.keys.map((key) => this.legendButton(key)));
  }

  legendButton({ name, kind, colour, help }) {
    const onclick = () => {
      if (!this.hidden.delete(name)) this.hidden.add(name);
      button.setAttribute("aria-pressed", !this.hidden.has(name));
      this.paint();
    };
    const attributes = { "aria-pressed": !this.hidden.has(name), title: `${help} Click to hide or show.`, onclick };
    const button = element("button", attributes, swatch(kind, colour), element("span", {}, name));
    return button;
  }

  /** `shown` holds the stop, the points that reach it, the picks, and what is drawn on top of them. */
  show(shown) {
    this.shown = shown;
    this.paint();
  }

  zoom(range) {
    const isTooClose = range && Math.min(range.x1 - range.x0, range.y1 - range.y0) < 1e-6;
    if (!isTooClose) this.range = range;
    this.paint();
  }

  fitPatterns() {
    const highest = (values) => values.reduce((a, b) => Math.max(a, b), 0.01);
    this.zoom(rangeUpTo(highest(this.cloud.x), highest(this.cloud.y)));
  }

  paint() {
    const { plot, back, middle, front, fit } = this.parts;
    if (!this.shown || !plot.clientWidth) return;
    const { scene } = this.cloud;
    const frame = new Frame(this.range ?? rangeUpTo(1, scene.top), plot.clientWidth, plot.clientHeight);
    Object.assign(this, { frame, theme: themeOf(this.parts.probe) });
    plot.dataset.frame = JSON.stringify(frame);
    setText(fit, this.range ? "Whole bound" : "Fit patterns");
    const look = JSON.stringify([frame, this.theme, devicePixelRatio, [...this.hidden]]);
    const fresh = (canvas) => freshContext(canvas, frame.canvasWidth, frame.canvasHeight);
    if (this.painted.look !== look) {
      this.paintBack(fresh(back));
      this.paintCloud(fresh(middle), frame.left, frame.right);
    } else if (this.painted.reached !== this.shown.reached) {
      this.repaintStrip(middle.getContext("2d"));
    }
    this.painted = { look, reached: this.shown.reached };
    this.paintFront(fresh(front));
  }

  paintBack(pen) {
    const { scene } = this.cloud;
    paintAxes(pen, this.frame, scene, this.theme);
    clipTo(pen, this.frame);
    if (!this.hidden.has(scene.bound.name)) paintBound(pen, this.frame, scene);
  }

  /** A move of min support changes only the points near its band, so only their strip is painted again. */
  repaintStrip(pen) {
    const { cloud, frame } = this;
    let [low, high] = [Infinity, -Infinity];
    this.shown.reached.forEach((isReached, point) => {
      if (isReached === this.painted.reached[point]) return;
      low = Math.min(low, cloud.x[point]);
      high = Math.max(high, cloud.x[point]);
    });
    if (low > high) return;
    this.paintCloud(pen, frame.across(low) - MARKER_REACH, frame.across(high) + MARKER_REACH);
  }

  /** Between two pixels. */
  paintCloud(pen, left, right) {
    const { cloud, frame, theme } = this;
    const { colours } = cloud.scene;
    const size = cloud.x.length < 600 ? 6 : frame.width < 420 ? 2.5 : 3.5;
    const layers = [
      ["Under min support", marker("dot", size, colours.neutral, theme), 0.22],
      ["Longer pattern", marker("dot", size, colours.patterns, theme), 0.32],
      ["Single item", marker("square", size + 2, colours.items, theme), 0.9],
    ];
    const strip = new Strip(frame, left, right);
    for (const [name, look, alpha] of layers) {
      if (!this.hidden.has(name)) strip.addPoints(cloud, (point) => this.isIn(name, point), look, alpha);
    }
    strip.paint(pen);
  }

  isIn(layer, point) {
    if (!this.shown.reached[point]) return layer === "Under min support";
    if (layer === "Longer pattern") return this.cloud.hasLonger[point];
    return layer === "Single item" && this.cloud.hasItem[point];
  }

  /** Those of the patterns that a visible layer draws. */
  visible(ids) {
    const { cloud, hidden, shown } = this;
    const picked = new Set(shown.picks);
    const layer = (id) =>
      !shown.reached[cloud.pointOf[id]] ? "Under min support" : cloud.isSingle(id) ? "Single item" : "Longer pattern";
    const isMarked = (id) => picked.has(id) && !hidden.has(selectedName(cloud.scene, cloud.points.label[cloud.pointOf[id]]));
    return ids.filter((id) => !hidden.has(layer(id)) || isMarked(id));
  }

  paintFront(pen) {
    const { frame, theme, shown } = this;
    const { scene } = this.cloud;
    const pixel = ([x, y]) => [frame.across(x), frame.down(y)];
    clipTo(pen, frame);
    paintBand(pen, frame, scene, shown.stop, theme);
    this.paintPicks(pen);
    if (shown.chance !== undefined && !this.hidden.has("Chance")) {
      const ends = [[0, shown.chance], [1, shown.chance]];
      strokeLine(pen, ends.map(pixel), scene.colours.alert, { width: 1.5, dash: [2, 3] });
    }
    if (shown.minGain) {
      const { gain, support, text } = shown.minGain;
      const corners = [[1, gain], [support, gain], [support, 0]].map(pixel);
      strokeLine(pen, corners, theme.ink, { width: 1.5, dash: [7, 4], alpha: 0.7 });
      write(pen, theme, text, frame.right - 6, frame.down(gain) - 10, { align: "right", colour: theme.ink });
    }
    const outline = this.sketch ?? shown.lasso?.map(pixel);
    if (outline) {
      fillArea(pen, outline, theme.ink, 0.06);
      strokeLine(pen, [...outline, outline[0]], theme.ink, { dash: [4, 3], alpha: 0.8 });
    }
    if (shown.ring) paintRing(pen, ...pixel(shown.ring), scene.colours.alert, theme);
    scene.remarks.forEach((remark, line) => {
      write(pen, theme, remark, frame.right - 6, frame.top + 28 + 17 * line, { align: "right", colour: theme.ink });
    });
  }

  paintPicks(pen) {
    const { cloud, frame, theme } = this;
    const points = this.pickedPoints();
    const size = (points.length < 60 ? 12 : points.length < 400 ? 10 : 7) * (frame.width < 420 ? 0.75 : 1);
    const looks = cloud.scene.classes.map(({ colour }) => marker("diamond", size, colour, theme));
    // The first picks matter most, so they go on top.
    for (const point of points.reverse()) {
      stamp(pen, looks[cloud.points.label[point]], frame.across(cloud.x[point]), frame.down(cloud.y[point]));
    }
  }

  pickedPoints() {
    const { pointOf, points, scene } = this.cloud;
    const isShown = scene.classes.map((_, label) => !this.hidden.has(selectedName(scene, label)));
    return this.shown.picks.map((id) => pointOf[id]).filter((point) => isShown[points.label[point]]);
  }

  /** The visible point nearest to a pixel, or -1. A pick lies on top, so it wins over the dots around it. */
  pointNear([across, down], reach) {
    const { cloud, frame } = this;
    const layers = ["Under min support", "Longer pattern", "Single item"].filter((name) => !this.hidden.has(name));
    const nearest = (points, limit, test) => {
      let best = -1;
      for (const point of points) {
        const distance = Math.hypot(frame.across(cloud.x[point]) - across, frame.down(cloud.y[point]) - down);
        if (distance < limit && test(point)) [best, limit] = [point, distance];
      }
      return best;
    };
    const isInView = (point) => frame.holds(cloud.x[point], cloud.y[point]);
    const isDrawn = (point) => isInView(point) && layers.some((name) => this.isIn(name, point));
    const pick = nearest(this.pickedPoints(), reach / 2, isInView);
    return pick >= 0 ? pick : nearest(cloud.x.keys(), reach, isDrawn);
  }
}

function themeOf(probe) {
  const style = getComputedStyle(probe);
  return {
    ink: style.color,
    paper: style.backgroundColor,
    accent: style.borderTopColor,
    muted: style.outlineColor,
    font: style.fontFamily,
  };
}

function selectedName(scene, label) {
  const { classes } = scene;
  return classes.length > MOST_LEGEND_CLASSES ? "Selected, by class" : `Selected for ${classes[label].name}`;
}

function legendKeys(scene) {
  const { colours, classes, bound } = scene;
  const key = (name, kind, colour, help) => ({ name, kind, colour, help });
  const named = classes.length > MOST_LEGEND_CLASSES ? [0] : scene.classOrder;
  return [
    ...named.map((label) => key(selectedName(scene, label), "diamond", classes[label].colour, "Picked by MMRFS.")),
    key("Longer pattern", "dot", colours.patterns, "A frequent pattern of two or more items."),
    key("Single item", "square", colours.items, "A frequent test on one column."),
    key("Under min support", "dot", colours.neutral, "A pattern that min support removes."),
    key(bound.name, "line", colours.neutral, "No pattern of that support could score higher."),
    key("Chance", "dotted", colours.alert, scene.help.chance),
  ];
}
