// Workloads by clusters, each cell against its own baseline.
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, figureTitle, UNKNOWN, words } from "../core/format.js";
import { itemHref } from "../core/route.js";
import { filters, narrowing, search } from "../ui/filters.js";
import { change } from "../ui/lists.js";
import { ago, badge, heading, toneOf } from "../ui/parts.js";
import { pager, table } from "../ui/table.js";

const ROWS = 50;
const HEALTHS = [
  "regressed",
  "unsound",
  "suspect",
  "silent",
  "waived",
  "learning",
  "steady",
  "retired",
];

function cell(found) {
  if (!found) return h("span.muted", { title: "Not run on this cluster" }, UNKNOWN);
  const detail =
    found.change && found.health !== "silent"
      ? [h("strong", change(found.change)), ` ${figureTitle(found.change.metric)}`]
      : ["last run ", ago(found.last_time)];
  return h(
    `a.cell.${toneOf(found.health).tone}`,
    { href: itemHref("series", found.series) },
    h("span.cluster", found.cluster),
    badge(found.health),
    h("span", detail),
  );
}

function workload(row) {
  const everywhere = row.cells.length > 1 && row.cells.every((each) => each.health === "regressed");
  return [
    h("bdi", row.name),
    h(
      "p.muted",
      row.tool,
      row.branch && [" · branch ", h("bdi", row.branch)],
      everywhere && h("span.hint", " · regressed on every cluster"),
    ),
  ];
}

function column(cluster) {
  return {
    title: [
      h("strong", cluster.name),
      h("p", `${cluster.regressed} of ${cluster.series} regressed`),
    ],
    kind: "matrix",
    cell: (row) => cell(row.cells.find((each) => each.cluster === cluster.name)),
  };
}

export default {
  load: (route) => get("fleet", { ...route.pick("q", "cluster", "health", "cursor"), limit: ROWS }),
  title: () => "Fleet",
  concerns: () => true,

  draw(fleet, route) {
    const used = new Set(fleet.rows.flatMap((row) => row.cells.map((each) => each.cluster)));
    const columns = fleet.columns
      .filter((cluster) => used.has(cluster.name))
      // So that a bad cluster is in sight, however many there are.
      .sort((one, other) => other.regressed / other.series - one.regressed / one.series)
      .map(column);
    return [
      heading({
        title: "Fleet",
        details: [
          count(fleet.total, "workload"),
          "Each cell is held against its own baseline. A bad row suggests code, and a bad column a cluster.",
        ],
      }),
      filters(route, [
        search("Workload", "q", route.query.get("q"), "model, load, tool or branch"),
        narrowing(
          route,
          "Cluster",
          "cluster",
          fleet.clusters.map((cluster) => cluster.name),
        ),
        narrowing(
          route,
          "State",
          "health",
          HEALTHS.map((health) => [health, words(health)]),
        ),
      ]),
      h(
        "section.panel.fleet",
        table(
          [{ title: "Workload", kind: "text", cell: workload }, ...columns],
          fleet.rows,
          fleet.clusters.length ? "No workload matches." : "No run has been published yet.",
        ),
      ),
      pager(route, fleet.next),
    ];
  },
};
