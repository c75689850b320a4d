import { get, request } from "../core/api.js";
import { h } from "../core/dom.js";
import { words } from "../core/format.js";
import { queryString } from "../core/route.js";
import { filters, modelAndCluster, narrowing, search } from "../ui/filters.js";
import { runTable } from "../ui/lists.js";
import { heading, link } from "../ui/parts.js";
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

// A plain link could not carry the token.
async function download(route, button) {
  button.disabled = true;
  try {
    const response = await request(`runs.csv${queryString(route.pick(...FILTERS))}`, {
      signal: null,
    });
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: "runs.csv" }).click();
    URL.revokeObjectURL(href);
  } catch (fault) {
    button.textContent = `Download failed: ${fault.message}`;
  }
  button.disabled = false;
}

export default {
  async load(route) {
    const [page, { models, clusters }] = await Promise.all([
      get("runs", { ...route.pick(...FILTERS, "cursor"), limit: 50 }),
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
          "The latest first",
          series && h("span", "of ", link("series", series, "one series")),
          series && h("a", { href: route.with({ series: null }) }, "show all series"),
        ],
        actions: h(
          "button",
          { type: "button", onclick: (event) => download(route, event.target) },
          "Download CSV",
        ),
      }),
      filters(route, [
        modelAndCluster(route, data),
        narrowing(
          route,
          "Verdict",
          "verdict",
          VERDICTS.map((verdict) => [verdict, words(verdict)]),
        ),
        narrowing(route, "Soundness", "validity", SOUNDNESS),
        search("Label", "label", route.query.get("label"), "commit=3f9c2ab"),
      ]),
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
