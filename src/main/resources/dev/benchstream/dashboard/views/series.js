// One series over time.
import {
  changeText,
  figuresOf,
  historyChart,
  historyLegend,
  labelChanges,
} from "../chart/history.js";
import { overlayChart, overlayLegend } from "../chart/overlay.js";
import { find, get, getOne } from "../core/api.js";
import { h } from "../core/dom.js";
import { amount, count, figureTitle, noise, number, UNKNOWN } from "../core/format.js";
import { now } from "../core/live.js";
import { listHref } from "../core/route.js";
import { correctionButtons, pinSeries } from "../ui/corrections.js";
import { decisionButton } from "../ui/decide.js";
import { decisionList } from "../ui/decisions.js";
import { choice, filters } from "../ui/filters.js";
import { incidentList } from "../ui/lists.js";
import {
  ago,
  badge,
  empty,
  findings,
  heading,
  link,
  more,
  panel,
  panelWith,
  verdictBadge,
} from "../ui/parts.js";
import { distinctions, overlaid, siblingList } from "../ui/siblings.js";
import { table } from "../ui/table.js";
import { seriesTitle } from "../ui/titles.js";

const MOST_RUNS = 1000;
const LISTED = 10;
const RANGES = [
  ["", "All"],
  ["7", "Last 7 days"],
  ["30", "Last 30 days"],
  ["90", "Last 90 days"],
];

function header({ series, points }) {
  const { status } = series;
  return heading({
    kind: "Series",
    title: seriesTitle(series),
    badges: [
      series.missing && badge("silent"),
      status?.retired && badge("retired"),
      status?.pinned && badge("pinned"),
    ],
    details: [
      series.tool,
      series.branch && `branch ${series.branch}`,
      status && count(status.runs, "run"),
      status && h("span", "the latest ", ago(status.last_time)),
    ],
    actions: [
      series.identity.model &&
        h("a.button", { href: listHref("sweep", { model: series.identity.model }) }, "Sweep"),
      !status?.retired &&
        decisionButton("retire", { series: series.id }, { subject: seriesTitle(series) }),
      pinSeries(series, points.at(-1)?.labels ?? {}, seriesTitle(series)),
      correctionButtons({ series: series.id, cluster: series.cluster }, seriesTitle(series)),
    ],
  });
}

function levels(status) {
  return table(
    [
      { title: "Figure", cell: (level) => figureTitle(level.metric) },
      { title: "Baseline", kind: "number", cell: (level) => amount(level.baseline, level.unit) },
      { title: "Noise", kind: "number", cell: (level) => noise(level.noise_percent) },
      {
        title: "Detectable loss",
        kind: "number",
        cell: (level) => `${level.detectable_percent.toFixed(1)}%`,
      },
    ],
    status?.levels ?? [],
    "There are too few sound runs for a baseline.",
  );
}

function latestRuns(points, incidents) {
  const changes = labelChanges(points, incidents);
  const rows = points
    .map((point, i) => ({ ...point, changes: changes[i] }))
    .slice(-LISTED)
    .reverse();
  return table(
    [
      { title: "Verdict", cell: verdictBadge },
      { title: "Began", cell: (point) => link("runs", point.run, ago(point.time)) },
      {
        title: "Commit",
        kind: "text",
        cell: (point) => (point.labels.commit ? h("code", point.labels.commit) : UNKNOWN),
      },
      {
        title: "Tokens/s",
        kind: "number",
        cell: (point) => number(point.values.output_token_throughput),
      },
      {
        title: "Label changes",
        kind: "text.minor",
        cell: (point) => point.changes.map(changeText).join("; "),
      },
    ],
    rows,
    "No run falls in this range.",
  );
}

function charts({ series, points, others }, figure, relative) {
  const incidents = series.incidents.filter((incident) => incident.state !== "superseded");
  const all = [{ series, points }, ...others];
  const drawn = all.flatMap((each) => each.points);
  const figures = figure ? [figure] : figuresOf(drawn);
  if (!drawn.length || !figures.length)
    return h("section.panel", empty("There is nothing to chart in this range."));
  const names = distinctions(all.map((each) => each.series));
  const traces = all.map((each, i) => ({ text: names[i], points: each.points }));
  const height = figure ? 420 : undefined;
  const draw = (each) =>
    others.length
      ? overlayChart(each, traces, { relative, height })
      : historyChart(each, points, incidents, height);
  return [
    others.length ? overlayLegend(traces) : historyLegend(points, incidents),
    h(figure ? "div" : "div.grid.halves", figures.map(draw)),
  ];
}

async function withHistory(series, since) {
  const page = await get(`series/${encodeURIComponent(series.id)}/history`, {
    since,
    limit: MOST_RUNS,
  });
  return { series, points: page.history.reverse(), cut: Boolean(page.next) };
}

export default {
  async load(route) {
    const days = Number(route.query.get("days"));
    const since =
      days > 0 && days < 10_000 ? new Date(now() - days * 86_400_000).toISOString() : null;
    const [series, ...siblings] = await Promise.all([
      getOne("series", route.id),
      ...overlaid(route).map((id) => find("series", id)),
    ]);
    const [own, ...others] = await Promise.all(
      [series, ...siblings.filter(Boolean)].map((each) => withHistory(each, since)),
    );
    return { ...own, others };
  },

  title: ({ series }) => series.name,
  concerns: (_type, event, data) =>
    [data, ...data.others].some(({ series }) => series.id === event.series),

  draw(data, route) {
    const { series, points } = data;
    const figure = route.query.get("figure");
    return [
      header(data),
      filters(route, [
        choice("Range", "days", route.query.get("days"), RANGES),
        choice("Figure", "figure", figure, [
          ["", "All"],
          ...figuresOf(points).map((each) => [each, figureTitle(each)]),
        ]),
        data.others.length > 0 && [
          choice("Scale", "scale", route.query.get("scale"), [
            ["", "As measured"],
            ["relative", "Relative to each one's start"],
          ]),
          h("a.button", { href: route.with({ with: null, scale: null }) }, "Remove the overlay"),
        ],
        [data, ...data.others].some((each) => each.cut) &&
          h("p.muted", `The latest ${number(MOST_RUNS)} runs are drawn.`),
      ]),
      series.status?.notes.length > 0 &&
        panel("What limits this series", findings(series.status.notes)),
      series.incidents.length > 0 &&
        panel(
          "Incidents",
          incidentList(series.incidents.slice(0, 3)),
          more(series.incidents.length - 3, listHref("incidents", { series: series.id })),
        ),
      charts(data, figure, route.query.get("scale") === "relative"),
      h(
        "div.grid.halves.ragged",
        h(
          "div.stack",
          panelWith(
            "Latest runs",
            h("a", { href: listHref("runs", { series: series.id }) }, "See all"),
            latestRuns(points, series.incidents),
          ),
        ),
        h(
          "div.stack",
          panel("Baseline", levels(series.status)),
          panelWith(
            "Sibling series",
            series.siblings.length > 0 && "Tick one to overlay it on the charts",
            siblingList(series, route),
          ),
          panel("Decisions", decisionList(series.decisions, "Nothing has been decided.")),
        ),
      ),
    ];
  },
};
