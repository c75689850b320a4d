// Latencies by percentile, of one run or of two overlaid.
import { h } from "../core/dom.js";
import { amount, figureTitle } from "../core/format.js";
import { empty, panelWith } from "../ui/parts.js";
import { chart, legend } from "./chart.js";

const METRICS = ["time_to_first_token", "inter_token_latency", "request_latency"];
// Without the extremes: one stray maximum would flatten all the rest.
const PERCENTS = Array.from({ length: 99 }, (_, i) => i + 1);

/** A run without per-request records has only the percentiles that its summary names. */
function quantiles(run, metric) {
  return PERCENTS.map(
    (percent) =>
      run.profile?.quantiles[metric]?.[percent] ?? run.metrics[metric]?.[`p${percent}`] ?? null,
  );
}

function distribution(metric, sides) {
  const all = sides.map((side) => quantiles(side.run, metric));
  const known = PERCENTS.map((_, i) => i).filter((i) => all.some((values) => values[i] != null));
  const title = `${figureTitle(metric)} distribution (ms)`;
  if (!known.length) return panelWith(title, null, empty("No percentiles were reported."));
  const lines = sides.map((side, s) => ({
    ...side,
    values: known.map((i) => all[s][i]),
    mark: () =>
      !side.run.profile?.quantiles[metric] && { sign: "●", colour: side.colour, size: 2.5 },
  }));
  return panelWith(
    title,
    sides.length > 1 && legend(sides),
    chart({
      label: title,
      xTitle: "percentile",
      xRange: [0, 100],
      group: "distribution",
      x: known.map((i) => PERCENTS[i]),
      lines,
      describe: (i) => [
        h("span.muted", `p${PERCENTS[known[i]]}`),
        lines.map((line) => `${line.text}: ${amount(line.values[i], "ms")}`),
      ],
    }),
  );
}

/** A side is `{run, text, colour, dash}`. */
export function distributions(sides) {
  return h(
    "div.grid.thirds",
    METRICS.map((metric) => distribution(metric, sides)),
  );
}
