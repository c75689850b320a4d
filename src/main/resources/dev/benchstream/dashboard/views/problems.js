import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { words } from "../core/format.js";
import { listHref } from "../core/route.js";
import { filters, modelAndCluster, narrowing } from "../ui/filters.js";
import { ownerFilters, withOwners } from "../ui/owners.js";
import { heading } from "../ui/parts.js";
import { problemList } from "../ui/problems.js";
import { pager } from "../ui/table.js";

const STATES = ["open", "acknowledged", "resolved", "accepted", "superseded", "merged"].map(
  (state) => [state, words(state)],
);

export default {
  async load(route) {
    const query = { ...route.pick("state", "model", "cluster", "cursor"), limit: 50 };
    const [page, { models, clusters }, owners] = await Promise.all([
      get(`problems${withOwners(route, query)}`),
      get("fleet", { limit: 1 }),
      get("owners"),
    ]);
    return { ...page, models, clusters, owners };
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
      ownerFilters(route, data.owners),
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
