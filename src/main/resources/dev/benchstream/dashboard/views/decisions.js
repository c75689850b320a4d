import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { decisionList } from "../ui/lists.js";
import { heading } from "../ui/parts.js";
import { withSubjects } from "../ui/subjects.js";
import { pager } from "../ui/table.js";

export default {
  async load(route) {
    const page = await get("decisions", { ...route.pick("cursor"), limit: 50 });
    return { ...page, decisions: await withSubjects(page.decisions) };
  },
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
        "Nothing has been decided. Incidents, runs and series have the buttons.",
      ),
    ),
    pager(route, next),
  ],
};
