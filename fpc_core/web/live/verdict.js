// The cross-validated scores and the verdict.

import { partsOf, setText } from "./dom.js";

/** `known` is any finished score: single items and the commonest class do not depend on the sliders. */
export function showVerdict(root, score, known, waiting) {
  const parts = partsOf(root);
  const baselines = score ?? known;
  const isEstimate = score?.outcome === "estimate";
  root.setAttribute("aria-busy", !score || (isEstimate && Boolean(waiting)));
  const figures = { patterns: score?.patterns, items: baselines?.items, majority: baselines?.majority };
  for (const [name, figure] of Object.entries(figures)) {
    setText(parts[name], figure?.text ? `${isEstimate ? "≈ " : ""}${figure.text}` : score ? "–" : "…");
  }
  setText(parts.method, baselines?.method ?? "");
  parts.method.title = baselines?.how ?? "";
  setText(parts.interval, score?.interval ? `95% interval\n${score.interval}` : "");
  parts.verdict.dataset.outcome = score?.outcome ?? "pending";
  setText(parts.lead, score?.lead ?? waiting);
  for (const name of ["reason", "alert", "rest"]) setText(parts[name], score?.[name] ?? "");
}
