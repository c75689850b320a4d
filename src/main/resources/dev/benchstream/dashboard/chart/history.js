// A series' figures over time, with baseline, noise, incidents and label changes.
import { h } from "../core/dom.js";
import { amount, byProminence, dateTime, figureTitle, shortUnit } from "../core/format.js";
import { itemHref } from "../core/route.js";
import { change } from "../ui/lists.js";
import { panelWith, verdictBadge } from "../ui/parts.js";
import { chart, legend } from "./chart.js";
import { rule, shade } from "./marks.js";

const BAND_DEVIATIONS = 2;
const CROWD = 150;
const MARKS = {
  regression: { text: "Regression", sign: "▼", colour: "bad" },
  suspect: { text: "Suspect", sign: "◆", colour: "warn" },
  waived: { text: "Waived", sign: "■", colour: "violet" },
  improved: { text: "Improved", sign: "▲", colour: "good" },
};
const ASIDE = { text: "Excluded, or a pull request", sign: "×", colour: "muted" };
const BASELINE = { text: "Baseline", colour: "muted", dash: [5, 4], width: 1 };
const CHANGE = { text: "Label change", colour: "violet", dash: [2, 3] };
const UNSOUND = { text: "Unsound run (no value)", colour: "warn", dash: [6, 3] };

const seconds = (time) => Date.parse(time) / 1000;
export const isAside = (point) => point.excluded || Boolean(point.labels.pr);

export function unitOf(figure, points) {
  const judged = points
    .flatMap((point) => point.comparisons)
    .find((each) => each.metric === figure);
  if (judged) return judged.unit;
  if (figure === "request_error_rate") return "%";
  if (figure === "request_throughput") return "requests/sec";
  if (figure.includes("throughput"))
    return figure.endsWith("per_user") ? "tokens/sec/user" : "tokens/sec";
  return "ms";
}

/**
 * For each run, what differs from the one before. A label that changes often is left out, but at
 * an incident's onset only if it nearly always does, like a commit.
 */
export function labelChanges(points, incidents) {
  const contextOf = (point) =>
    new Map([...Object.entries(point.labels), ["tool version", point.tool_version]]);
  let before = null;
  const changes = points.map((point) => {
    if (point.labels.pr) return [];
    const [earlier, later] = [before ?? contextOf(point), contextOf(point)];
    before = later;
    return [...new Set([...earlier.keys(), ...later.keys()])]
      .filter((field) => earlier.get(field) !== later.get(field))
      .map((field) => ({ field, before: earlier.get(field), after: later.get(field) }));
  });
  const times = new Map();
  for (const { field } of changes.flat()) times.set(field, (times.get(field) ?? 0) + 1);
  const onsets = new Set(incidents.map((incident) => incident.first_bad.run));
  return changes.map((list, i) => {
    const most = Math.max(3, points.length * (onsets.has(points[i].run) ? 0.8 : 0.2));
    return list.filter(({ field }) => times.get(field) <= most);
  });
}

export function changeText({ field, before, after }) {
  return `${field}: ${before ?? "none"} → ${after ?? "none"}`;
}

/** The figures that any run has, judged ones first. */
export function figuresOf(points) {
  const judged = new Set(
    points.flatMap((point) =>
      point.comparisons.filter((each) => each.baseline != null).map((each) => each.metric),
    ),
  );
  const all = new Set(points.flatMap((point) => Object.keys(point.values)));
  return [...all].sort(
    (one, other) => judged.has(other) - judged.has(one) || byProminence(one, other),
  );
}

export function historyLegend(points, incidents) {
  const verdicts = new Set(points.flatMap((point) => point.comparisons.map((each) => each.ruling)));
  return legend([
    { text: "Run", sign: "●", colour: "accent" },
    BASELINE,
    { text: `Noise (±${BAND_DEVIATIONS} deviations)`, area: true, colour: "band" },
    Object.keys(MARKS)
      .filter((verdict) => verdicts.has(verdict))
      .map((verdict) => MARKS[verdict]),
    incidents.length > 0 && { text: "Incident", area: true, colour: "shade" },
    labelChanges(points, incidents).flat().length > 0 && CHANGE,
    points.some(isAside) && ASIDE,
    points.some((point) => point.validity !== "valid") && UNSOUND,
  ]);
}

/** Takes the points oldest first. */
export function historyChart(figure, points, incidents, height) {
  const unit = unitOf(figure, points);
  const x = points.map((point) => seconds(point.time));
  const changes = labelChanges(points, incidents);
  const held = points.map((point) => point.comparisons.find((each) => each.metric === figure));
  const values = points.map((point) =>
    point.validity === "valid" ? (point.values[figure] ?? null) : null,
  );
  const edge = (side) => ({
    colour: "muted",
    width: 0,
    values: held.map((each) =>
      each?.baseline == null
        ? null
        : each.baseline * (1 + (side * BAND_DEVIATIONS * (each.noise_percent ?? 0)) / 100),
    ),
  });
  const band = [edge(1), edge(-1)];
  const plain = points.length < CROWD && { sign: "●", colour: "accent", size: 2.5 };
  const margin = 0.025 * (x.at(-1) - x[0]) || 3600;
  const element = chart({
    label: `${figureTitle(figure)} over ${points.length} runs`,
    time: true,
    group: "history",
    whenEmpty: "No sound run in this range has this figure.",
    height,
    x,
    xRange: [x[0] - margin, x.at(-1) + margin],
    band,
    lines: [
      ...band,
      { ...BASELINE, values: held.map((each) => each?.baseline ?? null) },
      {
        colour: "accent",
        values: values.map((value, i) => (isAside(points[i]) ? null : value)),
        mark: (i) => MARKS[held[i]?.ruling] ?? plain,
      },
      {
        colour: "muted",
        width: 0,
        values: values.map((value, i) => (isAside(points[i]) ? value : null)),
        mark: () => ASIDE,
      },
    ],
    underlay(plot) {
      for (const each of incidents)
        shade(plot, seconds(each.first_bad.time), endOf(each, points), "shade");
      points.forEach((point, i) => {
        if (changes[i].length) rule(plot, x[i], CHANGE.colour, CHANGE.dash);
        if (point.validity !== "valid") rule(plot, x[i], UNSOUND.colour, UNSOUND.dash);
      });
    },
    describe: (i) => [
      h("span", h("strong", amount(values[i], unit)), verdictBadge(points[i])),
      held[i]?.baseline != null && `${change(held[i])} against ${amount(held[i].baseline, unit)}`,
      h("span.muted", dateTime(points[i].time)),
      points[i].labels.commit && h("span.muted", `commit ${points[i].labels.commit}`),
      changes[i].map(changeText),
    ],
    hrefOf: (i) => itemHref("runs", points[i].run),
  });
  const better = betterSide(figure, held);
  return panelWith(
    figureTitle(figure),
    [shortUnit(unit), better && ` · ${better} is better`],
    element,
  );
}

// Which way a declared figure gets worse is the policy's to say, and shows only in its comparisons.
function betterSide(figure, comparisons) {
  if (!/^(custom|telemetry)\./.test(figure)) return figure.includes("put") ? "higher" : "lower";
  const moved = comparisons.find((each) => each?.change_percent && each.direction !== "same");
  return (
    moved && (moved.change_percent > 0 === (moved.direction === "better") ? "higher" : "lower")
  );
}

// An accepted incident has no closing run: it ends with the last run that was held against it.
function endOf(incident, points) {
  if (incident.closed_by) return seconds(incident.closed_by.time);
  if (incident.state !== "accepted") return Infinity;
  const confirmed = seconds(incident.confirmed_by.time);
  const after = points.find(
    (point) =>
      seconds(point.time) > confirmed &&
      ["pass", "improved", "no_baseline"].includes(point.verdict),
  );
  return after ? seconds(after.time) : Infinity;
}
