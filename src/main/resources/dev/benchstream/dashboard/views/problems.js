import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { words } from "../core/format.js";
import { listHref } from "../core/route.js";
import { filters, modelAndCluster, narrowing } from "../ui/filters.js";
import { heading } from "../ui/parts.js";
import { problemList } from "../ui/problems.js";
import { pager } from "../ui/table.js";

const STATES = ["open", "acknowledged", "resolved", "accepted", "superseded", "merged"].map(
  (state) => [state, words(state)],
);

export default {
  async load(route) {
    const [page, { models, clusters }] = await Promise.all([
      get("problems", { ...route.pick("state", "model", "cluster", "cursor"), limit: 50 }),
      get("fleet", { limit: 1 }),
    ]);
    return { ...page, models, clusters };
  },

  title: () => "Problems",
  concerns: (type) => type === "problem",

  draw: (data, route) => [
    heading({
      title: "Problems",
      details: [
        "Each gathers the regressions that one change caused. The latest onset comes first.",
      ],
      actions: h(
        "a.button",
        { href: listHref("incidents", route.pick("model", "cluster")) },
        "Incidents, series by series",
      ),
    }),
    filters(route, [
      narrowing(route, "State", "state", [["open,acknowledged", "Active"], ...STATES]),
      modelAndCluster(route, data),
    ]),
    h(
      "section.panel",
      problemList(
        data.problems,
        route.query.size ? "No problem matches." : "There has been no problem.",
      ),
    ),
    pager(route, data.next),
  ],
};
