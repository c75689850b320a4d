import { getAll } from "../core/api.js";
import { h } from "../core/dom.js";
import { decisionList } from "../ui/lists.js";
import { heading } from "../ui/parts.js";
import { batched, withSubjects } from "../ui/subjects.js";
import { pager } from "../ui/table.js";

const ROWS = 50;

export default {
  async load(route) {
    // A page of the API could end in the middle of a batch.
    const all = await getAll("decisions");
    const batches = batched(all);
    const from = batches.findIndex((each) => each.id === route.query.get("cursor")) + 1;
    const shown = batches.slice(from, from + ROWS);
    return {
      decisions: await withSubjects(shown, all),
      next: from + ROWS < batches.length && shown.at(-1).id,
    };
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
        "Nothing has been decided. Problems, incidents, runs and series have the buttons.",
      ),
    ),
    pager(route, next),
  ],
};
