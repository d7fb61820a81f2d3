// The selected patterns as a table that can be searched and sorted.

import { searchable } from "./cloud.js";
import { element, partsOf, percent, setText, swatch, whole } from "./dom.js";

const FIRST_ROWS = 10;
const MORE_ROWS = 100;

export class PatternTable {
  constructor(root, view) {
    Object.assign(this, { parts: partsOf(root), view, limit: FIRST_ROWS, order: { by: "pick", sign: 1 } });
    this.parts.search.oninput = () => this.draw();
    this.parts.more.onclick = () => {
      this.limit += MORE_ROWS;
      this.draw();
    };
  }

  /** For other data. */
  reset() {
    this.parts.search.value = "";
    this.limit = FIRST_ROWS;
  }

  /** `selection` and `stability` are undefined while pending. */
  show(cloud, selection, stability, inspectedId) {
    const isSame = this.cloud === cloud && this.selection === selection && this.stability === stability;
    const isNewCloud = this.cloud !== cloud;
    Object.assign(this, { cloud, selection, stability, inspectedId });
    if (isSame) this.markInspected();
    else if (isNewCloud) this.draw();
    else this.drawSoon();
  }

  /** After the next frame, so that the picture and the score do not wait for the table's layout. */
  drawSoon() {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() =>
      setTimeout(() => {
        this.isDue = false;
        this.draw();
      }),
    );
  }

  draw() {
    if (!this.cloud) return;
    const { cloud, order } = this;
    const { head, body, more, search, matching } = this.parts;
    const ids = this.selection?.ids ?? [];
    const wanted = searchable(search.value);
    const matches = (id) => [cloud.name(id), ...cloud.itemNames(id)].some((text) => searchable(text).includes(wanted));
    const columns = this.columns();
    const sorting = (columns.find(({ key }) => key === order.by) ?? columns[0]).value;
    const picks = [...ids.keys()].filter((pick) => !wanted || matches(ids[pick]));
    const values = new Map(picks.map((pick) => [pick, sorting(pick)]));
    picks.sort((a, b) => order.sign * ((values.get(a) > values.get(b)) - (values.get(a) < values.get(b))));
    head.replaceChildren(...columns.map((column) => this.heading(column)));
    body.replaceChildren(...picks.slice(0, this.limit).map((pick) => this.row(pick, columns)));
    more.hidden = picks.length <= this.limit;
    setText(more, `Show ${whole(Math.min(picks.length - this.limit, MORE_ROWS))} more`);
    const cut = ids.length < this.selection?.size ? `This file lists the first ${whole(ids.length)} here.` : "";
    setText(matching, wanted ? `${whole(picks.length)} of ${whole(ids.length)} match. ${cut}`.trim() : cut);
    this.markInspected();
  }

  columns() {
    const { cloud, selection, stability } = this;
    const { classes, scoreTitle } = cloud.scene;
    const fact = (name) => (pick) => cloud.points[name][cloud.pointOf[selection.ids[pick]]];
    const score = (pick) => fact("score")(pick) ?? Infinity;
    const decimals = (places) => (value) => (value === Infinity ? "∞" : value.toFixed(places));
    const classCell = (label) => element("span", {}, swatch("diamond", classes[label].colour), classes[label].name);
    const again = (share) => stabilityText(share, this.view.host.waiting ? "…" : "–");
    const column = (key, title, value, text, help = "") => ({ key, title, value, text, help });
    return [
      column("pick", "Pick", (pick) => pick + 1, whole),
      column("pattern", "Pattern", (pick) => cloud.name(selection.ids[pick]), (name) => element("button", {}, name)),
      column("class", "Class", fact("label"), classCell, "The class in which the pattern is commonest."),
      column("count", "Rows", fact("count"), whole, "Rows matched."),
      column("confidence", "Confidence", fact("confidence"), percent, "The share of matched rows of its class."),
      column("score", scoreTitle, score, decimals(4)),
      column("marginal", "Marginal gain", (pick) => selection.marginal[pick] ?? Infinity, decimals(4), MARGINAL_HELP),
      column("stability", "Picked again", (pick) => stability?.shares?.[pick], again, STABILITY_HELP),
    ];
  }

  heading({ key, title, help }) {
    const onclick = () => {
      const firstSign = ["pick", "pattern", "class"].includes(key) ? 1 : -1;
      this.order = { by: key, sign: this.order.by === key ? -this.order.sign : firstSign };
      this.draw();
      this.parts.head.querySelector(`.${key} button`).focus();
    };
    const sorted = this.order.by !== key ? "none" : this.order.sign > 0 ? "ascending" : "descending";
    return element("th", { class: key, "aria-sort": sorted }, element("button", { title: help, onclick }, title));
  }

  row(pick, columns) {
    const id = this.selection.ids[pick];
    const cells = columns.map(({ key, value, text }) => element("td", { class: key }, text(value(pick))));
    return element("tr", { "data-id": id, onclick: () => this.view.reveal(id) }, ...cells);
  }

  markInspected() {
    for (const row of this.parts.body.children) {
      row.setAttribute("aria-current", Number(row.dataset.id) === this.inspectedId);
    }
  }
}

const MARGINAL_HELP = "What was left of its score after overlap with earlier picks.";
const STABILITY_HELP =
  "The share of folds that select it, or a pattern matching nearly the same rows. " +
  "Folds share most of their rows, so a lucky pattern can score high too: check the chance line.";

function stabilityText(share, pending) {
  return share === undefined ? pending : `${Math.round(100 * share)}%`;
}
