// A slider over a ladder of stops, with the score at each stop drawn along it.

import { partsOf, setText, shape } from "./dom.js";

const INSET = 10; // Half the thumb, where a range input's track starts.
const CURVE_TOP = 16;
const TRACK_ROOM = 22;
const LABEL_ROOM = 36;
const ROUND = /^(5|10|20|30|50)%?$/;

export class Slider {
  /** `on` has `move(stop)`, `release(isByKey)` and `type(text)`. */
  constructor(root, on) {
    this.parts = partsOf(root);
    const { range, typed } = this.parts;
    range.oninput = () => {
      this.hasMoved = true;
      on.move(this.shown.stops[range.valueAsNumber]);
    };
    // A drag that ends where it began fires no change.
    range.onchange = range.onpointerup = range.onpointercancel = () => {
      if (this.hasMoved) on.release(this.isByKey);
      this.hasMoved = false;
    };
    range.onkeydown = range.onpointerdown = (event) => {
      this.isByKey = event.type === "keydown";
    };
    typed.onfocus = () => typed.select();
    typed.oninput = () => (this.isTyping = true);
    typed.onchange = () => {
      this.isTyping = false;
      on.type(typed.value.trim());
    };
    typed.onblur = () => {
      this.isTyping = false;
    };
    this.size = { width: 0, height: 0 };
    this.resizes = new ResizeObserver(([{ contentRect }]) => {
      this.size = contentRect;
      if (this.shown) this.drawCurve();
    });
    this.resizes.observe(range);
  }

  /** `shown` has the `stops`, the current `stop`, a score or undefined for each stop, and the curve's `scale`. */
  show(shown) {
    this.shown = shown;
    const { range, typed, hint } = this.parts;
    range.disabled = typed.disabled = false;
    range.max = shown.stops.length - 1;
    range.value = shown.stops.indexOf(shown.stop);
    range.setAttribute("aria-valuetext", shown.stop.text);
    range.dataset.pending = shown.stops.length - (shown.isEstimate ? 0 : shown.size);
    range.dataset.drawn = shown.size;
    if (!this.isTyping) typed.value = shown.stop.text;
    setText(hint, shown.hint);
    hint.title = shown.hint;
    this.drawCurve();
  }

  drawCurve() {
    const { stops, stop, scores, scale, isEstimate } = this.shown;
    const { curve, ladder } = this.parts;
    const { width, height } = this.size;
    const across = (at) => INSET + ((width - 2 * INSET) * at) / Math.max(stops.length - 1, 1);
    const [bottom, track] = [height - TRACK_ROOM, height - INSET];
    const down = (value) => bottom - ((bottom - CURVE_TOP) * (value - scale.low)) / (scale.high - scale.low);
    const here = stops.indexOf(stop);
    const line = (name, x1, y1, x2, y2) => shape("line", { class: name, x1, y1, x2, y2 });
    const dot = (name, at, r) => shape("circle", { class: name, cx: across(at), cy: down(scores[at].value), r });
    const marks = [
      line("track", INSET, track, width - INSET, track),
      line("track filled", INSET, track, across(here), track),
      line("guide", across(here), scores[here] ? down(scores[here].value) : CURVE_TOP, across(here), track),
    ];
    scores.forEach((score, at) => {
      if (!score) marks.push(shape("circle", { class: "waiting", cx: across(at), cy: bottom + 3, r: 1.25 }));
    });
    if (scale) {
      const level = down(scale.items.value);
      const best = bestOf(scores, scale.lowerIsBetter);
      marks.push(line("baseline", INSET, level, width - INSET, level));
      marks.push(shape("path", { class: isEstimate ? "scores estimated" : "scores", d: brokenPath(scores, across, down) }));
      if (best >= 0) {
        const [x, y] = [across(best), down(scores[best].value) - 8];
        const anchor = x < 45 ? "start" : x > width - 45 ? "end" : "middle";
        const words = `${scores.includes(undefined) ? "best so far" : "best"} ${isEstimate ? "≈ " : ""}${scores[best].text}`;
        marks.push(dot("best", best, 3), shape("text", { x, y, "text-anchor": anchor }, words));
      }
      if (scores[here]) marks.push(dot("current", here, 4.5));
    }
    marks.push(shape("circle", { class: "thumb", cx: across(here), cy: track, r: 8 }));
    curve.replaceChildren(...marks);
    ladder.replaceChildren(
      ...labelled(stops, across).map((at) => {
        const anchor = at === 0 ? "start" : at === stops.length - 1 ? "end" : "middle";
        const x = across(at) + { start: -8, middle: 0, end: 8 }[anchor];
        return shape("text", { x, y: 12, "text-anchor": anchor }, stops[at].text);
      }),
    );
  }
}

/** The two ends, and the round stops that have room between them. */
function labelled(stops, across) {
  const chosen = [...new Set([0, stops.length - 1])];
  const round = [...stops.keys()].filter((at) => stops.length <= 10 || ROUND.test(stops[at].text));
  for (const at of round) {
    if (chosen.every((other) => Math.abs(across(at) - across(other)) > LABEL_ROOM)) chosen.push(at);
  }
  return chosen;
}

/** The line breaks wherever a stop has no score yet. */
function brokenPath(scores, across, down) {
  const step = (score, at) => `${scores[at - 1] ? "L" : "M"}${across(at)},${down(score.value)}h0`;
  return scores.map((score, at) => (score ? step(score, at) : "")).join("");
}

function bestOf(scores, lowerIsBetter) {
  const merits = scores.map((score) => (score ? score.value * (lowerIsBetter ? -1 : 1) : -Infinity));
  return scores.some(Boolean) ? merits.indexOf(Math.max(...merits)) : -1;
}
