// The live view. It is given pieces by name (see grid.py), looks up those of the current setting, and paints.
//
// Its host may have:
//   moved()                     a slider has reached another stop
//   settled(setting, mayGoOn)   a slider was released, or another pattern is inspected
//   typed(name, value)          a stop or a pattern that the view lacks was typed
//   opened(page)                a link to another page was followed
//   waiting                     what to say of a cell that is not there

import { Chart } from "./chart/chart.js";
import { Cloud, factsAt, isInside } from "./cloud.js";
import { clamp, counted, element, partsOf, setText, whole } from "./dom.js";
import { Gestures } from "./chart/gestures.js";
import { Inspector } from "./inspector.js";
import { savePicture } from "./chart/picture.js";
import { Scores } from "./scores.js";
import { Slider } from "./slider.js";
import { PatternTable } from "./table.js";
import { showVerdict } from "./verdict.js";

export class LiveView {
  constructor(root, host) {
    const parts = partsOf(root);
    Object.assign(this, { root, host, parts, pieces: new Map(), cloud: null });
    this.chart = new Chart(parts);
    this.gestures = new Gestures(parts, this.chart, this);
    this.inspector = new Inspector(parts.inspector, this);
    this.table = new PatternTable(parts.table, this);
    this.sliders = { support: this.slider("support"), delta: this.slider("delta") };
    parts.offer.onclick = () => this.type("support", this.at.support.offer);
    parts.save.onclick = () => this.cloud && this.save();
    for (const link of root.querySelectorAll("a[data-page]")) {
      link.onclick = (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        host.opened(link.dataset.page);
      };
    }
    root.classList.toggle("has-pages", Boolean(host.opened));
  }

  slider(name) {
    return new Slider(this.parts[name], {
      move: (stop) => this.move(name, stop),
      release: (isByKey) => this.host.settled(this.setting(), isByKey),
      type: (text) => this.type(name, text),
    });
  }

  /** Start on other data or settings. */
  load(scene) {
    this.cloud = new Cloud(scene);
    this.pieces = new Map();
    this.group = this.lasso = this.inspected = this.reach = null;
    this.scores = new Scores(scene.metric.lowerIsBetter);
    this.chart.load(this.cloud);
    this.root.classList.remove("is-loading");
    this.root.style.setProperty("--items", scene.colours.items);
    setText(this.parts.metric, scene.metric.title);
    this.parts.metric.title = scene.metric.help;
    setText(this.parts.curveName, scene.metric.title);
    for (const name of ["support", "delta"]) this.parts[name].querySelector("b").title = scene.help[name];
  }

  /** Nothing on screen may pass for the scene that is on its way. */
  unload() {
    this.cloud = null;
    this.root.classList.add("is-loading");
    this.parts.heading.setAttribute("aria-busy", true);
    setText(this.parts.title, "Loading the patterns…");
    showVerdict(this.parts.accuracy, undefined, undefined, this.host.waiting);
  }

  receive(pieces) {
    for (const [name, piece] of pieces) {
      this.pieces.set(name, piece);
      if (/^(score|estimate) /.test(name)) this.scores.add(name, piece);
    }
  }

  /** Go to these stops, which join the ladders if they are new. `described` is a pattern outside the cloud. */
  goTo({ support, delta, pattern = [], described = null, minGain = null }) {
    const { supports, deltas } = this.cloud.scene;
    this.ladders = { support: [...supports], delta: [...deltas] };
    this.at = { support: this.onLadder("support", support), delta: this.onLadder("delta", delta) };
    this.minGain = minGain;
    const id = pattern.length ? this.cloud.find(described?.items ?? pattern) : -1;
    const outside = described && { name: described.name, items: described.items, ...factsAt(described.points, 0) };
    this.inspected = id >= 0 ? this.cloud.facts(id) : outside;
    if (this.group?.length && !this.group.includes(id)) this.group = this.lasso = null;
    this.render();
  }

  onLadder(name, stop) {
    const ladder = this.ladders[name];
    if (!ladder.some(({ key }) => key === stop.key)) ladder.push(stop);
    return ladder.sort((a, b) => a.place - b.place).find(({ key }) => key === stop.key);
  }

  setting() {
    return { support: this.at.support.key, delta: this.at.delta.key, pattern: this.inspected?.items ?? [] };
  }

  move(name, stop) {
    if (!this.cloud) return;
    this.at = this.reached(name, stop);
    this.render();
    this.complain("");
    this.host.moved?.();
  }

  /** Where one slider's stop leads. In a scene that is only a `cross`, the other slider goes back to that. */
  reached(name, stop) {
    const other = name === "support" ? "delta" : "support";
    const home = this.ladders[other].find(({ key }) => key === this.cloud.scene.cross?.[other]);
    return { [name]: stop, [other]: home ?? this.at[other] };
  }

  type(name, text) {
    if (!this.cloud) return;
    const stop = this.ladders[name].find((own) => own.text === text.replace(/\s+%/, "%") || own.key === text);
    if (stop) {
      this.move(name, stop);
      this.host.settled(this.setting());
    } else {
      this.render();
      if (text) this.host.typed(name, text);
    }
  }

  /** Inspect the pattern of these item names. */
  build(items) {
    if (!this.cloud) return;
    const id = this.cloud.find(items);
    this.complain("");
    if (!items.length) this.clear();
    else if (id >= 0) this.showGroup([id], null);
    else this.host.typed("pattern", items);
  }

  /** Whether the current cell has all of its pieces. */
  isComplete() {
    return Boolean(this.cloud && ["selection", "score", "stability"].every((kind) => this.piece(kind)));
  }

  piece(kind) {
    return this.pieces.get(`${kind} ${cellName(this.at)}`);
  }

  render() {
    if (!this.cloud) return;
    const { cloud, parts, inspected } = this;
    const { support } = this.at;
    const [selection, score] = [this.piece("selection"), this.scores.at(cellName(this.at))];
    if (this.reach?.stop !== support) this.reach = { stop: support, reached: cloud.reaching(support) };
    this.picks = selection?.ids ?? [];
    this.chart.show({
      ...this.reach,
      picks: this.picks,
      chance: this.pieces.get(`chance ${support.key}`),
      ring: inspected?.count ? [inspected.count / cloud.scene.rows, inspected.height ?? cloud.scene.ceiling] : null,
      lasso: this.lasso,
      minGain: this.minGain,
    });
    this.root.classList.toggle("is-beyond", support.frequent === null);
    parts.heading.setAttribute("aria-busy", !selection);
    setText(parts.title, headline(support, selection));
    parts.nothing.hidden = !support.nothing;
    parts.offer.hidden = !support.offer;
    setText(parts.whyNothing, support.nothing);
    setText(parts.offer, `Use ${support.offer}`);
    showVerdict(parts.accuracy, score, this.scores.known, this.host.waiting);
    parts.heading.dataset.at = parts.accuracy.dataset.at = cellName(this.at);
    this.showSliders();
    this.inspector.show(cloud, this.group, inspected, inspected && this.standing(inspected.id), this.reach.reached);
    this.table.show(cloud, selection, this.piece("stability"), inspected?.id);
    setText(parts.notes, [...cloud.scene.notes, ...(score?.notes ?? [])].join(" "));
    setText(parts.warnings, [...cloud.scene.warnings, ...(score?.warnings ?? [])].join(" "));
  }

  /** All that changes when other cells arrive. */
  showSliders() {
    const { scale, isEstimate } = this.showSlider("support", this.at.support.hint);
    this.showSlider("delta", coverageHint(this.piece("selection")));
    setText(this.parts.level, scale ? `${isEstimate ? "≈ " : ""}${scale.items.text}` : "…");
  }

  showSlider(name, hint) {
    const stops = this.ladders[name];
    const curve = this.scores.curve(stops.map((stop) => cellName(this.reached(name, stop))));
    this.sliders[name].show({ stops, stop: this.at[name], hint, ...curve });
    return curve;
  }

  standing(id) {
    if (id === undefined) return "your own pattern";
    if (this.picks.includes(id)) return `pick ${whole(this.picks.indexOf(id) + 1)}`;
    if (!this.reach.reached[this.cloud.pointOf[id]]) return "under min support";
    return this.piece("selection") ? "frequent, not selected" : "frequent";
  }

  /** Picks first, then the frequent ones, by score and shortness. */
  ranked(ids) {
    const { cloud, reach } = this;
    const picked = new Set(this.picks);
    const tier = (id) => (picked.has(id) ? 0 : reach.reached[cloud.pointOf[id]] ? 1 : 2);
    const height = (id) => cloud.y[cloud.pointOf[id]];
    const length = (id) => cloud.itemset(id).length;
    return ids.sort((a, b) => tier(a) - tier(b) || height(b) - height(a) || length(a) - length(b));
  }

  hover(point) {
    const { cloud, chart } = this;
    const { tip } = this.parts;
    const place = point >= 0 && cloud ? [chart.frame.across(cloud.x[point]), chart.frame.down(cloud.y[point])] : null;
    tip.hidden = !place;
    if (!place) return;
    const ids = this.ranked(chart.visible(cloud.at(point)));
    const { name, count, counts, label, score } = cloud.facts(ids[0]);
    const lines = [
      `${counted(count, "row")}, ${whole(counts[label])} of class ${cloud.scene.classes[label].name}`,
      `${cloud.scene.scoreTitle} ${score?.toFixed(4) ?? "∞"} · ${this.standing(ids[0])}`,
      ...(ids.length > 1 ? [`and ${whole(ids.length - 1)} more here`] : []),
    ];
    tip.replaceChildren(element("b", {}, name), ...lines.map((line) => element("div", {}, line)));
    const left = clamp(place[0] - tip.offsetWidth / 2, 0, chart.frame.canvasWidth - tip.offsetWidth);
    const above = place[1] - tip.offsetHeight - 14;
    Object.assign(tip.style, { left: `${left}px`, top: `${above >= 0 ? above : place[1] + 14}px` });
  }

  choose(point) {
    if (point >= 0 && this.cloud) this.showGroup(this.chart.visible(this.cloud.at(point)), null);
  }

  enclose(corners) {
    if (!this.cloud) return;
    this.showGroup(this.chart.visible(this.cloud.where((x, y) => isInside(corners, x, y))), corners);
  }

  showGroup(ids, lasso) {
    Object.assign(this, { group: this.ranked(ids), lasso });
    this.inspect(this.group[0]);
  }

  inspect(id) {
    if (!this.cloud) return;
    this.inspected = id === undefined ? null : this.cloud.facts(id);
    this.render();
    this.host.settled(this.setting(), true);
  }

  reveal(id) {
    this.showGroup([id], null);
    this.parts.inspector.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  /** Walk through the picks, in their order. */
  step(by) {
    const next = clamp(this.picks.indexOf(this.inspected?.id) + by, 0, this.picks.length - 1);
    if (this.picks.length) this.showGroup([this.picks[next]], null);
  }

  clear() {
    this.group = this.lasso = null;
    this.hover(-1);
    this.inspect(undefined);
  }

  save() {
    const { support, delta } = this.at;
    const titles = [this.parts.title.textContent, `Min support ${support.text}, δ = ${delta.text}`];
    savePicture(this.chart, titles, "patterns.png");
  }

  /** `work` is null, or says how far the host's work on the current cell has come. */
  showWork(work) {
    const { progress, share, left, stop } = this.parts;
    progress.hidden = !work;
    if (!work) return;
    share.hidden = !work.text;
    share.value = work.share ?? 0;
    setText(left, work.text);
    setText(stop, work.action);
    stop.onclick = work.act;
  }

  /** Why the scores are in this metric. */
  explain(text) {
    setText(this.parts.why, text);
  }

  complain(text) {
    setText(this.parts.complaint, text);
  }

  close() {
    for (const part of [this.chart, ...Object.values(this.sliders)]) part.resizes.disconnect();
  }
}

function cellName({ support, delta }) {
  return `${support.key} ${delta.key}`;
}

function headline(support, selection) {
  if (support.frequent === null) return `The patterns at ${support.text} are not mined yet`;
  const from = `from ${whole(support.frequent)} frequent ${support.frequent === 1 ? "one" : "ones"}`;
  return selection ? `${counted(selection.size, "pattern")} selected ${from}` : `Selecting ${from}…`;
}

function coverageHint(selection) {
  if (!selection?.rowsShort) return "times to cover each row";
  return `times to cover each row; ${whole(selection.rowsShort)} short`;
}
