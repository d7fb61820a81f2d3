// Where the threshold falls and what it catches, as in judging/operating_point.py. A browser test holds the two together.

const JUST_ABOVE = 1 + Number.EPSILON;

export const hasCosts = (wanted) => wanted.miss_cost !== null && wanted.alarm_cost !== null;

export function thresholdOf({ scores, hits, alarms, tableRows }, wanted) {
  if (wanted.threshold !== null) return wanted.threshold;
  const byCost = hasCosts(wanted) ? wanted.alarm_cost / (wanted.alarm_cost + wanted.miss_cost) : null;
  if (wanted.capacity === null) return byCost ?? 0.5;
  const tested = hits.at(-1) + alarms.at(-1);
  const last = scores.findLastIndex((_, at) => ((hits[at] + alarms[at]) * tableRows) / tested <= wanted.capacity);
  const [above, below] = [scores[last] ?? scores[0] * JUST_ABOVE, scores[last + 1] ?? 0];
  const middle = (above + below) / 2;
  return Math.max(middle > below ? middle : above, byCost ?? 0);
}

export function countsAt({ scores, hits, alarms }, threshold) {
  const last = scores.findLastIndex((score) => score >= threshold);
  const [caught, alarmed] = last < 0 ? [0, 0] : [hits[last], alarms[last]];
  return { hits: caught, alarms: alarmed, misses: hits.at(-1) - caught, passes: alarms.at(-1) - alarmed };
}

export function histogram(scores, reached, nBins) {
  const bins = new Array(nBins).fill(0);
  scores.forEach((score, at) => {
    bins[Math.min(Math.floor(score * nBins), nBins - 1)] += reached[at] - (reached[at - 1] ?? 0);
  });
  return bins;
}
