// Draws a recorded trace. Users' text enters the page only as textContent.

import { plot } from "./plot.js";

const FRAME_MS = 600;

const fixed = (value) => (Number.isFinite(value) ? value.toFixed(3) : "∞");
const percent = (share) => `${Math.round(100 * share)}%`;

function scatter(box, data) {
  const draw = plot(box, data.chart.name);
  const places = (patterns) => patterns.map(({ support, relevance }) => [support, Math.min(relevance, data.top)]);
  const marks = (kind, patterns, colour, name, look) => ({ kind, points: places(patterns), colour, name, ...look });

  return (turn) => {
    const step = data.steps[turn];
    const loser = step.passed_over ? [step.passed_over] : [];
    const tie = (pattern) => marks("line", [pattern, data.steps[pattern.nearest - 1]], "currentColor", "", { dash: "4", opacity: 0.6 });
    const picked = data.classes.map(([name, colour], at) => {
      const own = data.steps.slice(0, turn + 1).filter((pick) => pick.class === name);
      return marks("diamond", own, colour, at ? "" : "Picked, by class", { size: 7 });
    });
    const layers = [
      ...[step, ...loser].filter(({ nearest }) => nearest).map(tie),
      marks("square", step.runners_up, "currentColor", "Runners-up", { isOpen: true, opacity: 0.7 }),
      marks("cross", step.discarded, data.colours.alert, "Discarded", { isOpen: true }),
      ...picked,
      marks("triangle", loser, data.colours.alert, "Highest that lost", { size: 8 }),
      marks("circle", [step], data.colours.alert, "This pick", { size: 13, isOpen: true }),
    ];
    draw({ ...data.chart, layers: [...data.chart.layers, ...layers] });
  };
}

// Why the pattern with the highest score was not taken.
function loss({ passed_over: loser, n_passed_over: ahead }, { steps, scoreName }) {
  if (!loser) return [`No pattern of higher ${scoreName} was passed over`, ""];
  const heading = `${ahead.toLocaleString("en")} of higher ${scoreName} ${ahead > 1 ? "were" : "was"} passed over`;
  const overlap = loser.nearest
    ? `It overlaps pick ${loser.nearest} (${steps[loser.nearest - 1].pattern}) by ${percent(loser.overlap)}, which leaves ${fixed(loser.marginal_gain)}.`
    : "It overlaps no pick.";
  const need = loser.is_needed ? "" : " It covers no row that is still in need.";
  return [heading, `The highest is ${loser.pattern}, with ${scoreName} ${fixed(loser.relevance)}. ${overlap}${need}`];
}

function drawRows(canvas, data, turn) {
  const pen = canvas.getContext("2d");
  const size = Math.min(60, Math.floor(0.95 * Math.sqrt((canvas.width * canvas.height) / data.rowLabels.length)));
  const across = Math.floor(canvas.width / size);
  canvas.height = Math.max(300, size * Math.ceil(data.rowLabels.length / across));
  data.rowLabels.forEach((label, row) => {
    const [left, top, side] = [(row % across) * size, Math.floor(row / across) * size, size - 2];
    const filled = (side * data.timesCovered[turn][row]) / data.delta;
    pen.fillStyle = data.classes[label][1];
    pen.globalAlpha = 0.16;
    pen.fillRect(left, top, side, side);
    pen.globalAlpha = 1;
    pen.fillRect(left, top + side - filled, side, filled);
  });
}

function drawOverlap(canvas, data, turn) {
  canvas.width = canvas.height = Math.max(turn + 1, 10);
  const pen = canvas.getContext("2d");
  pen.fillStyle = data.colours.patterns;
  for (let a = 0; a <= turn; a++) {
    for (let b = 0; b <= turn; b++) {
      pen.globalAlpha = data.overlap[a][b];
      pen.fillRect(a, b, 1, 1);
    }
  }
}

function list(element, patterns) {
  const lines = patterns.map((other) => {
    const line = document.createElement("div");
    const cause = other.nearest ? ` (${percent(other.overlap)} overlap with pick ${other.nearest})` : "";
    line.title = line.textContent = `${fixed(other.marginal_gain)} · ${other.pattern}${cause}`;
    return line;
  });
  element.replaceChildren(...lines);
}

function describe(part, data, turn) {
  const step = data.steps[turn];
  const say = (id, text) => (part(id).textContent = text);
  const width = (score) => `${100 * Math.min(Math.min(score, data.top) / data.top, 1)}%`;
  const shown = data.total > data.steps.length ? ` (the first ${data.steps.length} can be played)` : "";
  say("place", `Pick ${turn + 1} of ${data.total}${shown}`);
  say("pick", `${step.pattern} → class ${step.class}`);
  part("marginal").style.width = width(step.marginal_gain);
  part("redundant").style.width = width(step.redundancy);
  say("sum", `Relevance ${fixed(step.relevance)} − redundancy ${fixed(step.redundancy)} = marginal gain ${fixed(step.marginal_gain)}`);
  const earlier = step.nearest && data.steps[step.nearest - 1].pattern;
  say("nearest", earlier ? `Most like pick ${step.nearest}, with ${percent(step.overlap)} overlap: ${earlier}` : "No earlier pick makes it redundant.");
  const [heading, why] = loss(step, data);
  say("passed", heading);
  say("loser", why);
  list(part("runners"), step.runners_up);
  const reason = `their rows of their own class were all covered ${data.delta} time${data.delta > 1 ? "s" : ""}`;
  say("discards", step.n_discarded ? `${step.n_discarded.toLocaleString("en")} ranked higher but were discarded: ${reason}` : "None was discarded on the way");
  list(part("discarded"), step.discarded);
  const full = step.rows_by_cover[data.delta] ?? 0;
  say("coverage", `${full.toLocaleString("en")} of ${data.rows.toLocaleString("en")} rows are covered δ = ${data.delta} time${data.delta > 1 ? "s" : ""}`);
}

export default function ({ data, parentElement }) {
  const part = (id) => parentElement.querySelector(`#${id}`);
  const drawPicks = scatter(part("scatter"), data);
  const last = data.steps.length - 1;
  let turn = 0;
  let timer = null;

  function go(to) {
    turn = Math.max(0, Math.min(to, last));
    part("scrub").value = turn + 1;
    part("back").disabled = turn === 0;
    part("next").disabled = turn === last;
    drawPicks(turn);
    describe(part, data, turn);
    drawRows(part("rows"), data, turn);
    drawOverlap(part("overlap"), data, turn);
    if (turn === last) pause();
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    part("play").textContent = "Play";
  }

  function play() {
    part("play").textContent = "Pause";
    timer = setInterval(() => go(turn + 1), FRAME_MS);
    go(turn === last ? 0 : turn + 1);
  }

  function jump(to) {
    pause();
    go(to);
  }

  const overlapHint = "Picks run across and down, in order. A stronger colour means more rows in common. Point at a cell to read it.";
  part("overlap").onmousemove = ({ offsetX, offsetY, target }) => {
    const [a, b] = [offsetX, offsetY].map((at) => Math.max(0, Math.floor((at / target.clientWidth) * target.width)));
    const pair = () => `${percent(data.overlap[a][b])} overlap\n${a + 1}: ${data.steps[a].pattern}\n${b + 1}: ${data.steps[b].pattern}`;
    part("pair").textContent = Math.max(a, b) <= turn ? pair() : overlapHint;
  };
  part("pair").textContent = overlapHint;
  const sample = data.rowLabels.length < data.rows ? ` A sample of ${data.rowLabels.length.toLocaleString("en")} is drawn.` : "";
  part("rowsNote").textContent = `A square for each row, in its class's colour, fills as picks of its class match it.${sample}`;
  part("scrub").max = last + 1;
  part("scrub").oninput = (event) => jump(event.target.value - 1);
  part("back").onclick = () => jump(turn - 1);
  part("next").onclick = () => jump(turn + 1);
  part("play").onclick = () => (timer ? pause() : play());
  // The function runs again when the settings change, and the earlier timer must not outlive its data.
  parentElement.stopPlayer?.();
  parentElement.stopPlayer = pause;
  jump(0);
  return pause;
}
