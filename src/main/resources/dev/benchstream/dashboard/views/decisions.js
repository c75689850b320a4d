import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { decisionList } from "../ui/decisions.js";
import { heading } from "../ui/parts.js";
import { pager } from "../ui/table.js";

const ROWS = 50;

export default {
  load: (route) => get("decisions", { ...route.pick("cursor"), grouped: true, limit: ROWS }),
  title: () => "Decisions",
  concerns: (type) => type !== "run",

  draw: ({ decisions, next }, route) => [
    heading({
      title: "Decisions",
      details: ["Who decided what, and why. A decision is never edited, only revoked."],
    }),
    h(
      "section.panel",
      decisionList(
        decisions,
        "Nothing has been decided. Problems, incidents, runs and series have the buttons.",
      ),
    ),
    pager(route, next),
  ],
};
