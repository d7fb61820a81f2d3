// The scores that have come, by stage: estimates from so many folds, or the FINAL ones.

const FINAL = Infinity;
const LEAST_SCALE = 0.03; // A narrower scale would make noise look like hills.

export class Scores {
  constructor(lowerIsBetter) {
    Object.assign(this, { lowerIsBetter, stages: new Map(), known: null });
  }

  add(name, score) {
    const [, support, delta, folds] = name.split(" ");
    const done = Number(folds ?? FINAL);
    if (!this.stages.has(done)) this.stages.set(done, { done, cells: new Map(), least: Infinity, most: -Infinity });
    const stage = this.stages.get(done);
    stage.cells.set(`${support} ${delta}`, score);
    if (score.patterns?.value === undefined) return;
    stage.least = Math.min(stage.least, score.patterns.value, score.items.value);
    stage.most = Math.max(stage.most, score.patterns.value, score.items.value);
    stage.items = score.items;
    if (done === FINAL) this.known = score;
  }

  latestFirst() {
    return [...this.stages.values()].sort((a, b) => b.done - a.done);
  }

  /** The best that is known of a cell. */
  at(cell) {
    return this.latestFirst().find(({ cells }) => cells.has(cell))?.cells.get(cell);
  }

  /**
   * The scores of these cells in the one stage that has most of them, since a mix would show steps that are none.
   * A stage has one scale, so that neither slider's curve jumps as the other slider moves.
   */
  curve(cells) {
    let best = { scores: cells.map(() => undefined), size: 0 };
    for (const { done, cells: known, least, most, items } of this.latestFirst()) {
      const scores = cells.map((cell) => known.get(cell)?.patterns).map((own) => (own?.text ? own : undefined));
      const size = scores.filter(Boolean).length;
      const room = Math.max(LEAST_SCALE - (most - least), 0) / 2;
      const scale = { low: least - room, high: most + room, items, lowerIsBetter: this.lowerIsBetter };
      if (size > best.size) best = { scores, size, scale, isEstimate: done !== FINAL };
    }
    return best;
  }
}
