// A run's course: the same six charts while it arrives and once it has ended.
import { h } from "../core/dom.js";
import { amount, figureTitle, shortUnit } from "../core/format.js";
import { panelWith } from "../ui/parts.js";
import { chart, legend } from "./chart.js";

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
  single("Output throughput", "tokens/sec", "token_rate"),
  single("In flight", "requests", "in_flight"),
  single("Error rate", "%", "error_rate"),
];

/** A step is `{x, activity}`. The element's `update(steps)` replaces them. */
export function activityCharts(firstSteps, { time, xTitle, xText }) {
  let steps = firstSteps;
  const xs = () => steps.map((step) => step.x);
  const valuesOf = (line) => steps.map((step) => line.of(step.activity) ?? null);
  const charts = CHARTS.map(({ title, unit, lines }) =>
    chart({
      label: `${title} in the course of the run`,
      time,
      xTitle,
      group: "activity",
      whenEmpty: steps.length ? "The requests do not give this figure." : "No figure has come yet.",
      height: 180,
      fromZero: true,
      x: xs(),
      lines: lines.map((line) => ({ ...line, values: valuesOf(line) })),
      describe: (i) =>
        steps[i] && [
          h("span.muted", xText(steps[i].x)),
          lines.map((line) => `${line.text}: ${amount(line.of(steps[i].activity), unit)}`),
        ],
    }),
  );
  const element = h(
    "div.grid.thirds",
    CHARTS.map(({ title, unit, lines }, i) =>
      panelWith(`${title} (${shortUnit(unit)})`, lines.length > 1 && legend(lines), charts[i]),
    ),
  );
  element.update = (later) => {
    steps = later;
    for (const [i, each] of charts.entries()) each.update(xs(), CHARTS[i].lines.map(valuesOf));
  };
  return element;
}
