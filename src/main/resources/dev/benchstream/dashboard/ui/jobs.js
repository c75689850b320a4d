// Reruns and searches, for the list of jobs and for a problem's page.
import { chart, legend, nearestOf } from "../chart/chart.js";
import { h, joined } from "../core/dom.js";
import { amount, count, figureTitle, shortUnit } from "../core/format.js";
import { decisionButton } from "./decide.js";
import { commitCode } from "./leads.js";
import { ago, badge, empty, link } from "./parts.js";
import { seriesTitle } from "./titles.js";

const RUN = { text: "A run", colour: "accent", sign: "●" };
const CULPRIT = { text: "A run of the culprit", colour: "bad", sign: "▼" };

export const isUnfinished = ({ state }) => state === "wanted" || state === "running";

function title(job) {
  const commits = job.good
    ? [commitCode(job.good), " to ", commitCode(job.commit)]
    : commitCode(job.commit);
  return [h("strong", job.kind === "bisect" ? "Search of " : "Rerun of "), commits];
}

function subject({ points: [first, ...others], cluster }) {
  const more = others.length ? ` and ${others.length} more` : "";
  return `${first.name}${more}, on ${cluster}`;
}

function who(job) {
  if (job.by_hand) return ["by ", h("bdi", job.author), ", by hand"];
  if (job.lease) return ["on ", h("bdi", job.lease.name)];
  return job.author && ["asked for by ", h("bdi", job.author)];
}

/** Each run of a search over its commit's place in the range. */
function searchChart({ measurements, loss }, culprit) {
  const made = measurements.filter((each) => each.value != null);
  if (!made.length) return null;
  made.sort((one, other) => one.position - other.position);
  const markOf = (i) => (made[i].commit === culprit ? CULPRIT : RUN);
  const unsound = measurements.length - made.length;
  return [
    chart({
      label: `${figureTitle(loss.metric)} of each run of the search, commit by commit`,
      height: 190,
      x: made.map((each) => each.position),
      xRange: [-0.5, made[0].last + 0.5],
      xTitle: "Commits after the good one",
      yTitle: `${figureTitle(loss.metric)}, ${shortUnit(loss.unit)}`,
      lines: [
        {
          colour: RUN.colour,
          width: 0,
          values: made.map((each) => each.value),
          mark: (i) => ({ ...markOf(i), size: 4 }),
        },
      ],
      nearest: nearestOf(made.map((each) => ({ x: each.position, y: each.value }))),
      describe: (i) => [
        h("strong", amount(made[i].value, loss.unit)),
        h("span", commitCode(made[i].commit), " ", h("bdi", made[i].subject)),
        h("bdi.muted", [made[i].commit_author, made[i].node].filter(Boolean).join(" · ")),
      ],
    }),
    legend([RUN, made.some((each) => each.commit === culprit) && CULPRIT]),
    unsound > 0 && h("p.muted", `${count(unsound, "more run")} gave no figure.`),
  ];
}

function item(job, problem) {
  const cancel =
    isUnfinished(job) &&
    decisionButton("cancel", job, {
      subject: subject(job),
      title: "Cancel the job",
      shape: ({ author }) => ({ author }),
    });
  return h(
    "li",
    h("p", h("span", title(job)), badge(job.state)),
    h(
      "p",
      link("series", job.points[0].id, h("bdi", subject(job))),
      !problem && job.problem && [" · ", link("problems", job.problem, "Its problem")],
    ),
    (job.waits_for ?? job.reason) && h("p", h("bdi", job.waits_for ?? job.reason)),
    h("p.muted", joined([["Opened ", ago(job.opened)], count(job.runs, "run"), who(job)], " · ")),
    job.measurements && searchChart(job, problem?.culprit),
    cancel && h("p", cancel),
  );
}

/** `problem` is given on its own page. */
export function jobList(jobs, whenEmpty, problem) {
  const items = jobs.map((job) => item(job, problem));
  return items.length ? h("ul.items", items) : empty(whenEmpty);
}

/** The buttons that start a job for a problem, unless it has such a one already. */
export function jobButtons(problem) {
  const lacks = (kind) => !problem.jobs.some((job) => job.kind === kind && isUnfinished(job));
  const button = (kind, series) =>
    lacks(kind) && decisionButton(kind, { problem: problem.id }, { subject: seriesTitle(series) });
  return [
    problem.first_bad.commit && button("rerun", problem.worst.series),
    problem.bisect && button("bisect", problem.bisect.series),
  ];
}
