// A run's course: the same six charts while it arrives and once it has ended.
import { h } from "../core/dom.js";
import { amount, figureTitle, shortUnit } from "../core/format.js";
import { panelWith } from "../ui/parts.js";
import { chart, legend } from "./chart.js";
import { shade } from "./marks.js";

const PERCENTILES = [
  { text: "p50", colour: "accent" },
  { text: "p90", colour: "violet", dash: [6, 3] },
  { text: "p99", colour: "orange", dash: [2, 3] },
];

const latency = (metric) => ({
  title: figureTitle(metric),
  unit: "ms",
  lines: PERCENTILES.map((line) => ({ ...line, of: (activity) => activity[metric]?.[line.text] })),
});
const single = (title, unit, name) => ({
  title,
  unit,
  lines: [{ text: title, colour: "accent", of: (activity) => activity[name] }],
});

const CHARTS = [
  latency("time_to_first_token"),
  latency("inter_token_latency"),
  latency("request_latency"),
  { ...single("Output throughput", "tokens/sec", "token_rate"), lags: true },
  { ...single("In flight", "requests", "in_flight"), lags: true },
  single("Error rate", "%", "error_rate"),
];

/** The steps at the times up to which their rates were known, and then the stretch that is open. */
function lagging(steps) {
  const known = [];
  for (const { known: x, activity } of steps) {
    if (x > (known.at(-1)?.x ?? 0)) known.push({ x, activity });
  }
  const open = steps.filter(({ x }) => x > (known.at(-1)?.x ?? 0)).slice(-1);
  return [...known, ...open.map(({ x }) => ({ x, activity: {} }))];
}

/**
 * A step is `{x, activity}`; of a run that is `arriving`, it also has `known`, the x of its load and
 * token rate. The element's `update(steps)` replaces them.
 */
export function activityCharts(firstSteps, { arriving, xTitle, xText }) {
  const lags = (spec) => arriving && spec.lags;
  const stepsOf = (all) => CHARTS.map((spec) => (lags(spec) ? lagging(all) : all));
  let steps = stepsOf(firstSteps);
  const xs = (c) => steps[c].map((step) => step.x);
  const valuesOf = (c, line) => steps[c].map((step) => line.of(step.activity) ?? null);
  const whenEmpty = (spec) =>
    lags(spec)
      ? "Not known yet: that takes requests with durations, and the first long ones must end."
      : firstSteps.length
        ? "The requests do not give this figure."
        : "No figure has come yet.";
  const charts = CHARTS.map((spec, c) =>
    chart({
      label: `${spec.title} in the course of the run`,
      time: arriving,
      xTitle,
      group: "activity",
      whenEmpty: whenEmpty(spec),
      height: 180,
      fromZero: true,
      x: xs(c),
      lines: spec.lines.map((line) => ({ ...line, values: valuesOf(c, line) })),
      underlay:
        lags(spec) && ((plot) => shade(plot, xs(c).at(-2) ?? 0, Number.POSITIVE_INFINITY, "band")),
      describe: (i) =>
        steps[c][i] && [
          h("span.muted", xText(steps[c][i].x)),
          spec.lines.map(
            (line) => `${line.text}: ${amount(line.of(steps[c][i].activity), spec.unit)}`,
          ),
        ],
    }),
  );
  const key = (spec) =>
    lags(spec)
      ? legend([{ text: "still open", colour: "band", area: true }])
      : spec.lines.length > 1 && legend(spec.lines);
  const element = h(
    "div.grid.thirds",
    CHARTS.map((spec, c) =>
      panelWith(`${spec.title} (${shortUnit(spec.unit)})`, key(spec), charts[c]),
    ),
  );
  element.update = (later) => {
    steps = stepsOf(later);
    for (const [c, each] of charts.entries())
      each.update(
        xs(c),
        CHARTS[c].lines.map((line) => valuesOf(c, line)),
      );
  };
  return element;
}
