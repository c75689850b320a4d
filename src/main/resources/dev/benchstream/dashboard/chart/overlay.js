// One figure of a series and its siblings, on one chart.
import { h } from "../core/dom.js";
import { amount, dateTime, figureTitle, number, shortUnit } from "../core/format.js";
import { itemHref } from "../core/route.js";
import { panelWith } from "../ui/parts.js";
import { chart, legend, nearestOf } from "./chart.js";
import { isAside, unitOf } from "./history.js";

const STYLES = [
  { colour: "accent", sign: "●" },
  { colour: "orange", sign: "■" },
  { colour: "violet", sign: "▲" },
  { colour: "good", sign: "◆" },
  { colour: "muted", sign: "×" },
];
export const MOST_OVERLAID = STYLES.length - 1;
const CROWD = 150;
const FIRST_RUNS = 5;

/** A trace is `{text, points}`, with its points oldest first. */
export function overlayLegend(traces) {
  return legend(traces.map(({ text }, t) => ({ text, ...STYLES[t] })));
}

function spotsOf(trace, figure, relative) {
  const points = trace.points.filter(
    (point) => point.validity === "valid" && !isAside(point) && point.values[figure] != null,
  );
  const first = points
    .slice(0, FIRST_RUNS)
    .map((point) => point.values[figure])
    .sort((one, other) => one - other);
  const start = first[Math.floor(first.length / 2)];
  if (relative && !start) return [];
  return points.map((point) => ({
    trace,
    point,
    x: Date.parse(point.time) / 1000,
    y: relative ? (100 * point.values[figure]) / start : point.values[figure],
  }));
}

/** With `relative`, each trace is drawn as a percentage of the median of its first runs. */
export function overlayChart(figure, traces, { relative, height }) {
  const unit = unitOf(
    figure,
    traces.flatMap((trace) => trace.points),
  );
  const spots = traces
    .flatMap((trace) => spotsOf(trace, figure, relative))
    .sort((one, other) => one.x - other.x);
  const x = spots.map((spot) => spot.x);
  const margin = 0.025 * (x.at(-1) - x[0]) || 3600;
  const element = chart({
    label: `${figureTitle(figure)} of ${traces.length} series`,
    time: true,
    whenEmpty: relative
      ? "No series starts above zero in this figure."
      : "No sound run in this range has this figure.",
    height,
    x,
    xRange: spots.length > 0 && [x[0] - margin, x.at(-1) + margin],
    lines: traces.map((trace, t) => ({
      colour: STYLES[t].colour,
      values: spots.map((spot) => (spot.trace === trace ? spot.y : null)),
      mark: () => trace.points.length < CROWD && { ...STYLES[t], size: 2.5 },
    })),
    nearest: nearestOf(spots),
    describe(i) {
      const { trace, point, y } = spots[i];
      return [
        h("strong", amount(point.values[figure], unit), relative && ` (${number(y)}%)`),
        h("bdi", trace.text),
        h("span.muted", dateTime(point.time)),
        point.labels.commit && h("span.muted", `commit ${point.labels.commit}`),
      ];
    },
    hrefOf: (i) => itemHref("runs", spots[i].point.run),
  });
  return panelWith(
    figureTitle(figure),
    relative ? "% of each one's first runs" : shortUnit(unit),
    element,
  );
}
