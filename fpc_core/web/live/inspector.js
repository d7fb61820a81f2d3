// Beside the chart: the patterns under a click or a lasso, and the counts of the one that is inspected.

import { counted, element, partsOf, percent, setText, swatch, whole } from "./dom.js";

const MOST_LISTED = 200;
const MOST_OFFERED = 3000;

export class Inspector {
  constructor(root, view) {
    Object.assign(this, { parts: partsOf(root), view, listed: null, items: [] });
    this.parts.close.onclick = () => view.clear();
    const { add, offered } = this.parts;
    add.onfocus = () => {
      const names = [...view.cloud.itemIds.keys()].slice(0, MOST_OFFERED).filter((name) => !this.items.includes(name));
      offered.replaceChildren(...names.map((value) => element("option", { value })));
    };
    add.onchange = () => {
      const name = add.value.trim();
      add.value = "";
      if (name && view.cloud) view.build([...new Set([...this.items, ...view.cloud.spelled(name)])]);
    };
  }

  /** `group` holds pattern ids, best first. `inspected` holds one pattern's facts. Either may be null. */
  show(cloud, group, inspected, standing, reached) {
    const { empty, close, found, details } = this.parts;
    empty.hidden = Boolean(group || inspected);
    close.hidden = !empty.hidden;
    found.hidden = !group || group.length === 1;
    details.hidden = !inspected;
    if (!found.hidden) this.showGroup(cloud, group, inspected, reached);
    if (inspected) this.showDetails(cloud.scene, inspected, standing);
    this.showItems(inspected?.items ?? []);
  }

  showItems(items) {
    const { chips, add } = this.parts;
    if (JSON.stringify(items) === JSON.stringify(this.items)) return;
    this.items = items;
    const chip = (name) => {
      const onclick = () => this.view.build(items.filter((other) => other !== name));
      return element("button", { "aria-label": `Remove ${name}`, title: `Remove ${name}`, onclick }, name);
    };
    chips.replaceChildren(...(items.length > 1 ? items.map(chip) : []));
    add.placeholder = items.length ? "Add an item" : "Or build one: type an item";
  }

  showGroup(cloud, group, inspected, reached) {
    const { total, list } = this.parts;
    const rare = group.filter((id) => !reached[cloud.pointOf[id]]).length;
    const under = rare ? `, ${whole(rare)} under min support` : "";
    const first = group.length > MOST_LISTED ? ` The first ${MOST_LISTED}:` : "";
    const drawn = cloud.scene.isSampled ? " of the sample" : "";
    setText(total, `${counted(group.length, "pattern")}${drawn} lie there${under}.${first}`);
    if (this.listed !== group) {
      const entry = (id) =>
        element("button", { value: id, title: cloud.name(id), onclick: () => this.view.inspect(id) }, cloud.name(id));
      list.replaceChildren(...group.slice(0, MOST_LISTED).map(entry));
      list.scrollTop = 0;
      this.listed = group;
    }
    for (const button of list.children) button.setAttribute("aria-pressed", Number(button.value) === inspected?.id);
  }

  showDetails(scene, facts, standing) {
    const { name, status, bars, figures } = this.parts;
    const own = scene.classes[facts.label];
    setText(name, facts.name);
    bars.hidden = figures.hidden = !facts.count;
    if (!facts.count) return setText(status, "No row matches it.");
    status.replaceChildren(swatch("diamond", own.colour), element("b", {}, own.name), ` · ${standing}`);
    const byShare = scene.classes
      .map((entry, label) => ({ ...entry, count: facts.counts[label] }))
      .sort((a, b) => b.count / b.size - a.count / a.size);
    bars.replaceChildren(...byShare.flatMap(classBar));
    const [matched, right, rows] = [facts.count, facts.counts[facts.label], scene.rows].map(whole);
    const entries = [
      ["Matches", `${matched}/${rows}`, "Matched rows of the whole table: its support."],
      ["Rule support", `${right}/${rows}`, "Matched rows of its class, of all rows."],
      ["Within class", `${right}/${whole(own.size)}`, "Matched rows of its class, of that class."],
      ["Confidence", percent(facts.confidence), "The share of matched rows that are of its class."],
      ["Lift", facts.lift.toFixed(2), "Confidence over the class's share of all rows."],
      ["Gain", facts.gain.toFixed(4), "Information gain, in bits."],
      ["Bound", facts.bound.toFixed(4), "The most gain that this many rows could have."],
    ];
    figures.replaceChildren(
      ...entries.map(([label, value, title]) =>
        element("div", { title }, element("dt", {}, label), element("dd", {}, value)),
      ),
    );
  }
}

function classBar({ name, size, count, colour }) {
  return [
    element("span", { class: "class-name", title: name }, name),
    element("span", { class: "bar", style: `--colour: ${colour}; --share: ${(100 * count) / size}%` }),
    element("span", {}, `${whole(count)} of ${whole(size)}`),
  ];
}
