// The answer of a comparison: its overall change, and its workloads by what became of them.
import { h } from "../core/dom.js";
import {
  amount,
  count,
  date,
  figureTitle,
  noise,
  number,
  sentence,
  signedPercent,
} from "../core/format.js";
import { linksOf } from "./leads.js";
import { change } from "./lists.js";
import { badge, link, panel, panelWith, tile } from "./parts.js";
import { table } from "./table.js";

const TONES = { better: "good", worse: "bad", same: "plain" };
const MEANINGS = { better: "better", worse: "worse", same: "within noise" };
const UNJUDGED = ["invalid", "incomplete", "no_baseline"];
// The form has a field for it.
const FLAG_HINT = / \(--ignore [^)]*\)/;

export function sideDetails({ baseline, candidate, missing, links = [] }) {
  const side = ({ runs, from, to }) =>
    `${count(runs, "run")} of ${[...new Set([date(from), date(to)])].join(" to ")}`;
  return [
    missing.length > 0 && h("strong", `The candidate lacks ${count(missing.length, "workload")}`),
    `${side(candidate)}, against ${side(baseline)}`,
    ...["range", "job"]
      .map((kind) => linksOf(links, kind))
      .filter((found) => found.length)
      .map((found) => h("span", found)),
  ];
}

function interval(mean) {
  return `${signedPercent(mean.low_percent)} to ${signedPercent(mean.high_percent)}`;
}

function overallTile(overall) {
  return h(
    `div.tile.wide.${TONES[overall?.speed.direction ?? "same"]}`,
    h("span.muted", "Overall speed"),
    h(
      "strong",
      signedPercent(overall?.speed.change_percent),
      overall && h("small", MEANINGS[overall.speed.direction]),
    ),
    h(
      "span.muted",
      overall ? `95% interval ${interval(overall.speed)}` : "No workload's speed could be compared",
    ),
  );
}

/** The interval as a bar around the line of no change, on a scale of ± `reach`. */
function whisker(mean, reach) {
  const at = (percent) => `${50 + (50 * percent) / reach}%`;
  const [bar, dot] = [h("i"), h("b")];
  Object.assign(bar.style, { left: at(mean.low_percent), right: at(-mean.high_percent) });
  dot.style.left = at(mean.change_percent);
  return h(`span.whisker.${TONES[mean.direction]}`, { "aria-hidden": "true" }, bar, dot);
}

function means({ figures }) {
  const reach = Math.max(
    ...figures.flatMap(({ change: mean }) => [-mean.low_percent, mean.high_percent]),
  );
  return panelWith(
    "Mean change of each figure",
    "over all workloads, with its 95% interval",
    table(
      [
        { title: "Figure", kind: "text", cell: (each) => figureTitle(each.metric) },
        {
          title: "Change",
          kind: "number",
          cell: (each) => signedPercent(each.change.change_percent),
        },
        { title: "Direction", cell: (each) => MEANINGS[each.change.direction] },
        { title: "Interval", kind: "number.minor", cell: (each) => interval(each.change) },
        { title: "", kind: "minor.whiskers", cell: (each) => whisker(each.change, reach) },
        { title: "Workloads", kind: "number.minor", cell: (each) => number(each.change.points) },
      ],
      figures,
    ),
  );
}

const WORKLOAD = {
  title: "Workload",
  kind: "text",
  cell: ({ series }) => [
    link("series", series.id, h("bdi", series.name), ` on ${series.cluster}`),
    h("span.muted", ` ${series.tool}`),
  ],
};

function listed(title, columns, rows) {
  return (
    rows.length > 0 &&
    panel(`${title} (${number(rows.length)})`, table([WORKLOAD, ...columns], rows))
  );
}

/** Each point with the figure that decided it. Its values link to each side's latest run. */
function measured(title, points) {
  const lead = (point) => point.comparisons[0];
  const value = (name, field, runs) => ({
    title: name,
    kind: "number.minor",
    cell: (point) => link("runs", point[runs].at(-1), amount(lead(point)[field], lead(point).unit)),
  });
  const figure = ({ metric, limit, unit }) => [
    figureTitle(metric),
    limit != null && h("span.muted", `, limit ${amount(limit, unit)}`),
  ];
  return listed(
    title,
    [
      { title: "Figure", kind: "text", cell: (point) => figure(lead(point)) },
      value("Baseline", "baseline", "baseline_runs"),
      value("Candidate", "value", "runs"),
      { title: "Change", kind: "number", cell: (point) => change(lead(point)) },
      { title: "Noise", kind: "number.minor", cell: (point) => noise(lead(point).noise_percent) },
    ],
    points,
  );
}

export function comparison({ points, missing, overall, notes }) {
  const those = (...verdicts) => points.filter((point) => verdicts.includes(point.verdict));
  // A broken limit has no size, and comes first.
  const size = (point) => Math.abs(point.comparisons[0].change_percent ?? Number.MAX_VALUE);
  const [losses, doubts, gains] = ["regression", "suspect", "improved"].map((verdict) =>
    those(verdict).sort((one, other) => size(other) - size(one)),
  );
  const symptomsOf = ({ clues, slices }) => [...clues, ...slices];
  const counted = (title, { length }, tone) =>
    tile({ title, value: length, tone: length > 0 && tone });
  return [
    h(
      "div.tiles",
      overallTile(overall),
      counted("Losses", losses, "bad"),
      counted("Possible losses", doubts, "warn"),
      counted("Gains", gains, "good"),
      counted("Missing or not judged", [...missing, ...those(...UNJUDGED)], "warn"),
    ),
    listed("Missing from the candidate", [], missing),
    overall && means(overall),
    measured("Losses", losses),
    measured("Possible losses, which more runs would settle", doubts),
    listed(
      "Clues and slices",
      [
        {
          title: "What moved, which need not be the cause",
          kind: "text",
          cell: (point) => symptomsOf(point).map((each) => h("p", sentence(each.text))),
        },
      ],
      points.filter((point) => symptomsOf(point).length),
    ),
    measured("Gains", gains),
    listed(
      "Cost per million output tokens",
      [
        {
          title: "Baseline",
          kind: "number.minor",
          cell: (point) => number(point.cost_per_million_tokens.before),
        },
        {
          title: "Candidate",
          kind: "number",
          cell: (point) => number(point.cost_per_million_tokens.after),
        },
        {
          title: "Change",
          kind: "number",
          cell: (point) => signedPercent(point.cost_per_million_tokens.change_percent),
        },
      ],
      points.filter((point) => point.cost_per_million_tokens),
    ),
    listed(
      "Not judged",
      [
        { title: "Verdict", kind: "minor", cell: (point) => badge(point.verdict) },
        { title: "Why", kind: "text", cell: (point) => point.reason.replace(FLAG_HINT, "") },
      ],
      those(...UNJUDGED),
    ),
    measured("Unchanged", those("pass")),
    notes.map((note) => h("p.muted", note)),
  ];
}
