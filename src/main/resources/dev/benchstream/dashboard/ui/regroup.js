// The fields of the dialogs that merge and split problems.
import { h } from "../core/dom.js";
import { count, figureTitle, sentence } from "../core/format.js";
import { commitCode } from "./leads.js";
import { change } from "./lists.js";
import { ago } from "./parts.js";
import { seriesTitle } from "./titles.js";

function choices(legend, input, options) {
  const item = ({ value, title, details }) =>
    h(
      "li",
      h(
        "label",
        h("input", { ...input, value }),
        h("span", h("bdi", title), h("small.muted", details)),
      ),
    );
  return h("fieldset", h("legend", legend), h("ul.choices", options.map(item)));
}

/** None is chosen at first. The problems that began nearest in time come first. */
export function mergeFields(problem, others) {
  const gap = (other) =>
    Math.abs(Date.parse(other.first_bad.time) - Date.parse(problem.first_bad.time));
  return choices(
    `Into which of ${count(others.length, "other active problem")}?`,
    { type: "radio", name: "into", required: true },
    others
      .toSorted((one, other) => gap(one) - gap(other))
      .map(({ id, scope, summary, first_bad: onset }) => ({
        value: id,
        title: scope,
        details: [
          `${sentence(summary)}. Began `,
          ago(onset.time),
          onset.commit && [" with commit ", commitCode(onset.commit)],
        ],
      })),
  );
}

export function splitFields({ members }) {
  const incidents = [...Map.groupBy(members, (loss) => loss.incident).values()];
  return choices(
    `Which of its ${count(incidents.length, "series", "series")} leave?`,
    { type: "checkbox", name: "incidents" },
    incidents.map(([{ incident, series, worst }]) => ({
      value: incident,
      title: seriesTitle(series),
      details: `${change(worst)} ${figureTitle(worst.metric)} · ${series.tool}`,
    })),
  );
}
