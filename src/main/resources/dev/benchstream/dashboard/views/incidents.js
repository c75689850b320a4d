import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { words } from "../core/format.js";
import { filters, modelAndCluster, narrowing } from "../ui/filters.js";
import { incidentList } from "../ui/lists.js";
import { heading } from "../ui/parts.js";
import { pager } from "../ui/table.js";

const STATES = ["open", "acknowledged", "resolved", "accepted", "superseded"].map((state) => [
  state,
  words(state),
]);

export default {
  async load(route) {
    const [page, { models, clusters }] = await Promise.all([
      get("incidents", {
        ...route.pick("state", "model", "cluster", "series", "cursor"),
        limit: 50,
      }),
      get("fleet", { limit: 1 }),
    ]);
    return { ...page, models, clusters };
  },

  title: () => "Incidents",
  concerns: (type) => type === "incident",

  draw: (data, route) => [
    heading({ title: "Incidents", details: ["Confirmed regressions, the latest onset first."] }),
    filters(route, [
      narrowing(route, "State", "state", [["open,acknowledged", "Active"], ...STATES]),
      modelAndCluster(route, data),
    ]),
    h(
      "section.panel",
      incidentList(
        data.incidents,
        route.query.size ? "No incident matches." : "There has been no incident.",
      ),
    ),
    pager(route, data.next),
  ],
};
