import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, words } from "../core/format.js";
import { currentRoute, queryString } from "../core/route.js";
import { downloadButton } from "../ui/export.js";
import { filters, modelAndCluster, narrowing } from "../ui/filters.js";
import { runTable } from "../ui/lists.js";
import { heading, link } from "../ui/parts.js";
import { asParameters, dayFields, labelFields } from "../ui/runfilters.js";
import { pager } from "../ui/table.js";

const FILTERS = ["model", "cluster", "series", "verdict", "validity", "label", "since", "until"];
const VERDICTS = [
  "regression",
  "suspect",
  "waived",
  "pass",
  "improved",
  "no_baseline",
  "invalid",
  "incomplete",
];
const SOUNDNESS = [
  ["valid", "Sound"],
  ["invalid,incomplete", "Unsound"],
];

export default {
  async load(route) {
    const [page, { models, clusters }] = await Promise.all([
      // A mistyped filter must not take the form away.
      get("runs", { ...route.pick(...FILTERS, "cursor"), limit: 50, count: true }).catch(
        (fault) => {
          if (fault.status !== 400) throw fault;
          return { runs: [], fault: fault.message };
        },
      ),
      get("fleet", { limit: 1 }),
    ]);
    return { ...page, models, clusters };
  },

  title: () => "Runs",
  concerns: (type) => type !== "incident",

  draw(data, route) {
    const series = route.query.get("series");
    return [
      heading({
        title: "Runs",
        details: [
          data.total != null && `${count(data.total, "run")}, the latest first`,
          series && h("span", "of ", link("series", series, "one series")),
          series && h("a", { href: route.with({ series: null }) }, "show all series"),
        ],
        actions: downloadButton(
          "Download CSV",
          "runs.csv",
          () => `runs.csv${queryString(currentRoute().pick(...FILTERS))}`,
        ),
      }),
      filters(
        route,
        [
          modelAndCluster(route, data),
          narrowing(
            route,
            "Verdict",
            "verdict",
            VERDICTS.map((verdict) => [verdict, words(verdict)]),
          ),
          narrowing(route, "Soundness", "validity", SOUNDNESS),
          labelFields(route),
          dayFields(route),
        ],
        asParameters,
      ),
      data.fault &&
        h(
          "p.fault",
          { role: "alert" },
          data.fault,
          " ",
          h("a", { href: "#/runs" }, "Clear the filters"),
        ),
      h(
        "section.panel",
        runTable(
          data.runs,
          route.query.size ? "No run matches." : "No run has been published yet.",
        ),
      ),
      pager(route, data.next),
    ];
  },
};
