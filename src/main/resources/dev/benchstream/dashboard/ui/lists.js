// Tables of the API's records, shared by the views.
import { h, joined } from "../core/dom.js";
import {
  amount,
  count,
  date,
  figureTitle,
  load,
  noise,
  number,
  sentence,
  shortUnit,
  signedPercent,
  UNKNOWN,
  words,
} from "../core/format.js";
import { now } from "../core/live.js";
import { listHref } from "../core/route.js";
import { decisionButton } from "./decide.js";
import { ago, badge, chips, empty, link, outward, verdictBadge } from "./parts.js";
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
      { title: "Cluster", cell: (run) => run.cluster },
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

function correctedRuns({
  kind,
  run_count: howMany,
  runs,
  scope,
  cluster,
  labels,
  remove_labels: removed,
}) {
  const one = kind === "relabel" ? link("runs", runs[0], "a run") : ["run ", h("code", runs[0])];
  return [
    scope || howMany > 1 ? count(howMany, "run") : one,
    scope && [" with ", chips(scope)],
    cluster && [" to the cluster ", h("bdi", cluster)],
    labels && [" setting ", chips(labels)],
    removed && [" removing ", h("bdi", removed.join(", "))],
  ];
}

function assignment({ problem, assignee, ticket }, links) {
  return [
    link("problems", problem, "a problem"),
    assignee != null && [" to ", assignee ? h("bdi", assignee) : "nobody"],
    ticket != null &&
      (ticket ? [", ticket ", outward(links, "ticket", ticket)] : ", without a ticket"),
  ];
}

export function subjectOf({ action, subject, links, alongside = [], others: standing }) {
  const howMany = Math.max(alongside.length, standing);
  const others = howMany > 0 && ` and ${number(howMany)} more`;
  const named = (fallback) => h("bdi", subject ?? fallback);
  if (action.kind === "waive") {
    const { series, ...terms } = action.scope;
    const scope = [series && link("series", series, named("one series")), chips(terms)];
    return [
      joined(scope, " "),
      others,
      ` up to ${number(action.bound_percent)}%, ticket `,
      outward(links, "ticket", action.ticket),
      action.file && [", from ", h("bdi", action.file)],
    ];
  }
  if (action.kind === "assign") return assignment(action, links);
  if (action.run_count != null) return correctedRuns(action);
  if (action.node) return [h("bdi", action.node), " on ", h("bdi", action.cluster)];
  if (action.incident) return [link("incidents", action.incident, named("an incident")), others];
  if (action.run) return [link("runs", action.run, named("a run")), others];
  if (action.kind === "merge")
    return ["into ", link("problems", action.problem, named("a problem"))];
  if (action.kind === "split") {
    const incidents = new Set(action.losses.map((loss) => loss.split(".")[0]));
    return [
      count(incidents.size, "incident"),
      " from ",
      link("problems", action.problem, named("a problem")),
    ];
  }
  return action.series
    ? [link("series", action.series, named("a series")), others]
    : ["an earlier decision", subject && [" about ", named()], others];
}

export function isExpired({ action }) {
  return Date.parse(action.expires) <= now();
}

export function decisionList(decisions, whenEmpty) {
  if (!decisions.length) return empty(whenEmpty);
  const item = (decision) => {
    const { kind, expires } = decision.action;
    // Also those that this list does not show, such as the rest of a problem's.
    const { others } = decision;
    const standing = !decision.revoked && kind !== "revoke" && !isExpired(decision);
    const expiry = expires && [isExpired(decision) ? "expired " : "expires ", ago(expires)];
    return h(
      "li.decision",
      h(
        "div",
        h(
          "p",
          h("span", h("strong", words(kind)), " ", subjectOf(decision)),
          decision.revoked && badge("revoked"),
        ),
        h("p", h("bdi", decision.reason)),
        h(
          "p.muted",
          h("bdi", decision.author),
          " · ",
          ago(decision.time),
          expiry && [" · ", expiry],
        ),
      ),
      standing &&
        decisionButton(
          "revoke",
          { decision: decision.id, all: others ? true : undefined },
          {
            subject: [words(kind), decision.subject, others && `and ${others} more`]
              .filter(Boolean)
              .join(" "),
          },
        ),
    );
  };
  return h("ul.items", decisions.map(item));
}
