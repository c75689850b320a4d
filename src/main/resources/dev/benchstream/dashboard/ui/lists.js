// Tables of the API's records, shared by the views.
import { h } from "../core/dom.js";
import {
  amount,
  date,
  figureTitle,
  load,
  noise,
  number,
  sentence,
  shortUnit,
  signedPercent,
  UNKNOWN,
} from "../core/format.js";
import { listHref } from "../core/route.js";
import { ago, badge, empty, link, verdictBadge } from "./parts.js";
import { table } from "./table.js";

const COMMIT_LENGTH = 10;

function commitLink(commit) {
  if (!commit) return UNKNOWN;
  const href = listHref("runs", { label: `commit=${commit}` });
  return h("a", { href, title: commit }, h("code", commit.slice(0, COMMIT_LENGTH)));
}

export function runTable(runs, whenEmpty) {
  const figure = (title, metric, stat) => ({
    title,
    kind: "number.minor",
    cell: (run) => number(run.metrics[metric]?.[stat]),
  });
  return table(
    [
      { title: "Verdict", cell: verdictBadge },
      {
        title: "Run",
        kind: "text",
        cell: (run) =>
          link("runs", run.id, h("bdi", run.model ?? "unknown model"), `, ${load(run)}`),
      },
      { title: "Cluster", kind: "text.short", cell: (run) => run.cluster },
      figure("Tokens/s", "output_token_throughput", "avg"),
      figure("TTFT p50 (ms)", "time_to_first_token", "p50"),
      figure("ITL p50 (ms)", "inter_token_latency", "p50"),
      { title: "Commit", kind: "minor", cell: (run) => commitLink(run.labels.commit) },
      { title: "Date", kind: "minor", cell: (run) => date(run.time) },
      { title: "Began", kind: "number", cell: (run) => ago(run.time) },
    ],
    runs,
    whenEmpty,
  );
}

export function incidentBadges(incident) {
  return [badge(incident.state), incident.waiver && badge("waived")];
}

export function incidentList(incidents, whenEmpty) {
  if (!incidents.length) return empty(whenEmpty);
  const item = (incident) => {
    const {
      first_bad: onset,
      comparisons: [worst],
    } = incident;
    return h(
      "li.sized",
      h(
        "div",
        h(
          "p",
          link("incidents", incident.id, h("bdi", incident.series_name), " on ", incident.cluster),
          incidentBadges(incident),
        ),
        h("p", sentence(incident.summary)),
        h(
          "p.muted",
          "Began ",
          ago(onset.time),
          onset.commit && [" with commit ", h("code", onset.commit)],
        ),
      ),
      worst && h("p.size", h("strong", change(worst)), h("span.muted", figureTitle(worst.metric))),
    );
  };
  return h("ul.items", incidents.map(item));
}

/** A rate moves by points, not by a share of itself. A figure without a baseline shows its value. */
export function change({ change_percent: percent, baseline, value, unit }) {
  if (unit === "%" && baseline != null)
    return signedPercent(value - baseline).replace("%", "\u00a0points");
  return percent == null ? amount(value, unit) : signedPercent(percent);
}

export function comparisonTable(comparisons, whenEmpty) {
  const name = (each) => [
    figureTitle(each.metric),
    h(
      "span.muted",
      ` ${shortUnit(each.unit)}`,
      each.limit != null && `, limit ${number(each.limit)}`,
    ),
  ];
  return table(
    [
      { title: "Figure", kind: "text", cell: name },
      { title: "Baseline", kind: "number.minor", cell: (each) => number(each.baseline) },
      { title: "Measured", kind: "number.minor", cell: (each) => number(each.value) },
      {
        title: "Change",
        kind: "number",
        cell: (each) => (each.baseline == null ? UNKNOWN : change(each)),
      },
      { title: "Noise", kind: "number.minor", cell: (each) => noise(each.noise_percent) },
      { title: "Ruling", cell: (each) => badge(each.ruling) },
    ],
    comparisons,
    whenEmpty,
  );
}
