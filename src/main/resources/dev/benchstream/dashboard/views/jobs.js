// What is wanted, running and done, and who is there to do it.
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { number, words } from "../core/format.js";
import { serverAddress } from "../core/route.js";
import { filters, narrowing } from "../ui/filters.js";
import { jobList } from "../ui/jobs.js";
import { ago, badge, chips, heading, panel, panelWith } from "../ui/parts.js";
import { pager, table } from "../ui/table.js";

const STATES = ["wanted", "running", "done", "failed", "cancelled"].map((state) => [
  state,
  words(state),
]);

const WORKERS = [
  { title: "Worker", kind: "text", cell: (one) => [h("bdi", one.name), " ", chips(one.match)] },
  { title: "Cluster", cell: (one) => h("bdi", one.cluster) },
  { title: "State", cell: (one) => badge(one.job ? "running" : "idle") },
  { title: "Last heard", kind: "number.minor", cell: (one) => ago(one.seen) },
];

const BUDGETS = [
  { title: "Cluster", cell: (one) => h("bdi", one.cluster) },
  { title: "Runs made", kind: "number", cell: (one) => number(one.used) },
  { title: "Allowed", kind: "number", cell: (one) => number(one.runs) },
];

function workerPanel(workers) {
  const command = `benchstream worker --server ${serverAddress()} \\\n  --cluster NAME --git . -- /path/to/measure.sh`;
  return panel(
    "Workers",
    table(WORKERS, workers, "No worker is alive. This starts one:"),
    workers.length === 0 && h("div.body", h("pre.command", command)),
  );
}

export default {
  async load(route) {
    const [page, crew, { clusters }] = await Promise.all([
      get("jobs", { ...route.pick("state", "kind", "cluster", "cursor"), limit: 50 }),
      get("workers", route.pick("cluster")),
      get("fleet", { limit: 1 }),
    ]);
    return { ...page, ...crew, clusters: clusters.map((cluster) => cluster.name) };
  },
  title: () => "Jobs",
  concerns: () => false,
  follows: ["job", "worker"],
  draw: (data, route) => [
    heading({
      title: "Jobs",
      details: ["Reruns settle doubts, and searches find commits. Workers make their runs."],
    }),
    filters(route, [
      narrowing(route, "State", "state", [["wanted,running", "Unfinished"], ...STATES]),
      narrowing(route, "Kind", "kind", [
        ["rerun", "Reruns"],
        ["bisect", "Searches"],
      ]),
      narrowing(route, "Cluster", "cluster", data.clusters),
    ]),
    h(
      "div.grid.halves.ragged",
      panel(
        "The latest first",
        jobList(data.jobs, route.query.size ? "No job matches." : "No job has been wanted."),
      ),
      h(
        "div.stack",
        workerPanel(data.workers),
        data.budgets.length > 0 &&
          panelWith("Budgets", "For the last 24 hours", table(BUDGETS, data.budgets)),
      ),
    ),
    pager(route, data.next),
  ],
};
