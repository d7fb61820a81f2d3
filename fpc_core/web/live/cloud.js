// Look-ups in the scene. A pattern is a position in `patterns`. Those with the same class counts share a point.

export class Cloud {
  constructor(scene) {
    this.scene = scene;
    this.points = scene.points;
    this.pointOf = scene.patterns.point;
    this.x = Float64Array.from(this.points.count, (count) => count / scene.rows);
    this.y = Float64Array.from(this.points.height, (height) => height ?? scene.ceiling);
    this.hasItem = new Uint8Array(this.x.length);
    this.hasLonger = new Uint8Array(this.x.length);
    this.pointOf.forEach((point, id) => {
      (this.isSingle(id) ? this.hasItem : this.hasLonger)[point] = 1;
    });
    this.itemIds = new Map(scene.items.map((name, item) => [name, item]));
    this.itemIds.delete(scene.items[scene.unnamed]);
  }

  isSingle(id) {
    const { width, items } = this.scene.patterns;
    return width === 1 || items[id * width + 1] < 0;
  }

  itemset(id) {
    const { width, items } = this.scene.patterns;
    return items.slice(id * width, (id + 1) * width).filter((item) => item >= 0);
  }

  itemNames(id) {
    return this.itemset(id).flatMap((item) => (item === this.scene.unnamed ? [] : this.scene.items[item]));
  }

  /** The items that a text spells, one or several joined by "and". A part that spells none stays as it is. */
  spelled(text) {
    const { items, phrases } = this.scene;
    const key = (name) => searchable(name).replace(/(\.\d*[1-9])0+(?!\d)|\.0+(?!\d)/g, "$1");
    if (this.itemIds.has(text)) return [text];
    const wanted = key(text);
    const alike = items.filter((name) => key(name) === wanted);
    const phrase = Object.keys(phrases).find((group) => key(phrases[group]) === wanted);
    if (alike.length === 1) return alike;
    if (phrase) return phrase.split(" ").map((item) => items[item]);
    const parts = text.split(/\s+and\s+/i);
    return parts.length > 1 ? parts.flatMap((part) => this.spelled(part)) : [text];
  }

  /** Items on one column may read as one phrase, such as an interval. */
  name(id) {
    const { columns, phrases, items } = this.scene;
    const groups = new Map();
    for (const item of this.itemset(id)) groups.set(columns[item], [...(groups.get(columns[item]) ?? []), item]);
    const phrase = (group) => phrases[group.sort((a, b) => a - b).join(" ")] ?? items[group[0]];
    return [...groups.values()].map(phrase).join(" and ");
  }

  /** The pattern of these item names, or -1. */
  find(names) {
    const { width, items } = this.scene.patterns;
    const wanted = new Set(names.map((name) => this.itemIds.get(name)));
    return this.pointOf.findIndex(
      (_, id) =>
        wanted.has(items[id * width]) &&
        this.itemset(id).length === wanted.size &&
        this.itemset(id).every((item) => wanted.has(item)),
    );
  }

  facts(id) {
    return { id, name: this.name(id), items: this.itemNames(id), ...factsAt(this.points, this.pointOf[id]) };
  }

  /** For each point, whether it reaches a stop of min support. */
  reaching(stop) {
    const { count, counts } = this.points;
    const reached = new Uint8Array(count.length);
    for (let point = 0; point < reached.length; point++) reached[point] = count[point] >= stop.tableNeed;
    stop.classNeeds.forEach((need, label) => {
      for (let point = 0; point < reached.length; point++) reached[point] |= counts[label][point] >= need;
    });
    return reached;
  }

  /** Every pattern whose place passes `test(x, y)`. */
  where(test) {
    const passes = this.x.map((x, point) => test(x, this.y[point]));
    const ids = [];
    this.pointOf.forEach((point, id) => passes[point] && ids.push(id));
    return ids;
  }

  at(point) {
    return this.where((x, y) => x === this.x[point] && y === this.y[point]);
  }
}

/** One row of a table of points. */
export function factsAt(points, point) {
  const { counts, ...columns } = points;
  const facts = Object.entries(columns).map(([name, column]) => [name, column[point]]);
  return { ...Object.fromEntries(facts), counts: counts.map((column) => column[point]) };
}

/** Signs as a keyboard has them, and no spaces, so that `A8=1` and `A14 <=` find their patterns. */
export function searchable(text) {
  const signs = { "≤": "<=", "≥": ">=", "≠": "!=", "<>": "!=", "==": "=" };
  return text.toLowerCase().replace(/\s/g, "").replace(/[≤≥≠]|<>|==/g, (sign) => signs[sign]);
}

export function isInside(corners, x, y) {
  let inside = false;
  let [lastX, lastY] = corners.at(-1);
  for (const [nextX, nextY] of corners) {
    const crosses = nextY > y !== lastY > y && x < nextX + ((lastX - nextX) * (y - nextY)) / (lastY - nextY);
    if (crosses) inside = !inside;
    [lastX, lastY] = [nextX, nextY];
  }
  return inside;
}
