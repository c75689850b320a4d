// One run: live while it arrives, and then its verdict, course and statistics.
import { activityCharts } from "../chart/activity.js";
import { distributions } from "../chart/distribution.js";
import { find, get, getOne } from "../core/api.js";
import { h } from "../core/dom.js";
import {
  amount,
  byProminence,
  dateTime,
  figureTitle,
  number,
  sentence,
  shortUnit,
} from "../core/format.js";
import { itemHref } from "../core/route.js";
import { correctionButtons, pinRun } from "../ui/corrections.js";
import { decisionButton } from "../ui/decide.js";
import { decisionList } from "../ui/decisions.js";
import { commitAt, linksOf } from "../ui/leads.js";
import { comparisonTable } from "../ui/lists.js";
import { liveRun } from "../ui/liverun.js";
import { chips, empty, facts, findings, heading, panel, tile, verdictBadge } from "../ui/parts.js";
import { slicePanel, telemetryPanel } from "../ui/readings.js";
import { table } from "../ui/table.js";
import { runTitle } from "../ui/titles.js";

// After a restart, a server knows an arriving run only from its next window, within a minute.
const ABSENCE_MILLIS = 120_000;
const STATS = ["avg", "p50", "p90", "p95", "p99", "min", "max", "std"];

function tiles({ metrics, requests }) {
  const latency = (metric) =>
    tile({
      title: `${figureTitle(metric)} p50`,
      value: metrics[metric]?.p50,
      unit: "ms",
      note: `p99 ${amount(metrics[metric]?.p99, "ms")}`,
    });
  return h(
    "div.tiles",
    tile({
      title: "Output throughput",
      value: metrics.output_token_throughput?.avg,
      unit: "tokens/s",
      note: amount(metrics.request_throughput?.avg, "req/s"),
    }),
    ["time_to_first_token", "inter_token_latency", "request_latency"].map(latency),
    tile({
      title: "Successful requests",
      value: requests.ok,
      note: requests.failed == null ? "failures unknown" : `${number(requests.failed)} failed`,
      tone: requests.failed && "warn",
    }),
  );
}

function statistics(metrics) {
  return table(
    [
      { title: "Metric", cell: figureTitle },
      {
        title: "Unit",
        cell: (name) =>
          h(
            "span.muted",
            shortUnit(metrics[name].unit),
            metrics[name].approximate && " (within 1%)",
          ),
      },
      ...STATS.map((stat) => ({
        title: stat,
        kind: "number",
        cell: (name) => number(metrics[name][stat]),
      })),
    ],
    Object.keys(metrics).sort(byProminence),
    "This run has no figures.",
  );
}

function details(run) {
  const sourced = (field, value) => {
    const source = run.sources[field];
    return value == null
      ? null
      : [String(value), source && h("span.muted", ` from ${source.place}`)];
  };
  return facts([
    ["Id", h("code", run.id)],
    ["Began", sourced("time", dateTime(run.time))],
    ["Model", sourced("model", run.model)],
    ["Endpoint", sourced("endpoint_type", run.endpoint_type)],
    ["Streaming", sourced("streaming", run.streaming)],
    ["Concurrency", sourced("concurrency", run.concurrency)],
    ["Requests per second", sourced("request_rate", run.request_rate)],
    ["Input tokens", sourced("input_tokens", run.input_tokens)],
    ["Output tokens", sourced("output_tokens", run.output_tokens)],
    ["Data set", sourced("dataset", run.dataset)],
    ["Warm-up requests", run.requests.warmup > 0 && number(run.requests.warmup)],
    ["Cancelled requests", run.requests.cancelled > 0 && number(run.requests.cancelled)],
    ["Errors", chips(run.errors)],
    ["Commit", run.labels.commit && commitAt(run.links, run.labels.commit)],
    ["CI job", linksOf(run.links, "job")],
    ["Labels", chips(run.labels)],
  ]);
}

function course({ profile }) {
  if (!profile?.timeline.length)
    return panel(
      "Timeline",
      empty("A timeline needs per-request records with timestamps, and this run came without."),
    );
  const steps = profile.timeline.map(({ second, activity }) => ({ x: second, activity }));
  return activityCharts(steps, {
    xTitle: "seconds into the run",
    xText: (second) => `${number(second)} s`,
  });
}

function ended(run, exclusions) {
  const comparisons = run.judgements[0]?.comparisons ?? [];
  return [
    heading({
      kind: "Run",
      title: runTitle(run),
      badges: verdictBadge(run),
      details: [dateTime(run.time), [run.tool, run.tool_version].filter(Boolean).join(" ")],
      actions: [
        !run.excluded && decisionButton("exclude", { run: run.id }, { subject: runTitle(run) }),
        pinRun(run, runTitle(run)),
        correctionButtons({ series: run.series, cluster: run.cluster, run }, runTitle(run)),
        h("a.button", { href: itemHref("series", run.series) }, "Series"),
      ],
    }),
    exclusions.length > 0 && panel("Excluded", decisionList(exclusions)),
    run.corrections.length > 0 && panel("Relabelled", decisionList(run.corrections.toReversed())),
    run.findings.length > 0 && panel("Findings", findings(run.findings)),
    tiles(run),
    h(
      "div.grid.halves",
      panel(
        "Verdict",
        h("p.body", run.reason ?? "The run is waiting to be judged."),
        comparisons.length > 0 && comparisonTable(comparisons),
      ),
      panel("Details", details(run)),
    ),
    course(run),
    distributions([{ run, text: "This run", colour: "accent" }]),
    panel("Final statistics", statistics(run.metrics)),
    h(
      "div.grid.halves.ragged",
      run.slices && slicePanel(run.slices),
      run.telemetry && telemetryPanel(run.telemetry),
    ),
  ];
}

async function exclusionsOf(run) {
  if (!run.excluded) return [];
  const { decisions } = await getOne("series", run.series);
  return decisions.filter((each) => each.action.run === run.id && !each.revoked);
}

/** The run, or else the decisions that took it away. */
async function stored(id) {
  try {
    const run = await getOne("runs", id);
    return { run, exclusions: await exclusionsOf(run) };
  } catch (fault) {
    const { decisions = [] } = fault.status === 404 ? await get("decisions", { run: id }) : {};
    if (!decisions.length) throw fault;
    return { removals: decisions, why: fault.message };
  }
}

function gone({ removals, why }) {
  return [
    heading({ kind: "Run", title: "This run is no longer listed", details: [sentence(why)] }),
    panel("Decisions", decisionList(removals)),
  ];
}

export default {
  async load({ id }, earlier) {
    const { windows } = await get("live");
    // It may end between the two questions.
    const live = windows.some((window) => window.run === id) && (await find("live", id));
    if (live) return { live };
    const absentSince = earlier?.absentSince ?? Date.now();
    const expected = earlier?.live && Date.now() - absentSince < ABSENCE_MILLIS;
    return expected && !(await find("runs", id)) ? { ...earlier, absentSince } : stored(id);
  },

  awaits: (window, data, { id }) =>
    window.run === id && !window.last && (!data?.live || data.absentSince != null),

  title: ({ run, live }) => `Run: ${(run ?? live?.window)?.model ?? "unknown model"}`,

  // A run may end under another id than it arrived with, so any of its cluster could be this one.
  concerns: (_type, event, { run, live }) =>
    run
      ? event.series === run.series || event.id === run.id
      : event.cluster === live?.window.cluster,

  draw(data) {
    if (data.run) return ended(data.run, data.exclusions);
    return data.live ? liveRun(data.live) : gone(data);
  },
};
