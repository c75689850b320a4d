// One change's regressions: how far they reach, where to look, and what to do about all of them.
import { find, get, getAll, getOne } from "../core/api.js";
import { h, joined } from "../core/dom.js";
import { count, sentence } from "../core/format.js";
import { listHref, serverAddress } from "../core/route.js";
import { decisionButton, seen, waiverFields } from "../ui/decide.js";
import { decisionList } from "../ui/decisions.js";
import { isUnfinished, jobButtons, jobList } from "../ui/jobs.js";
import { commitAt, onsetChart, rangeFacts, runAt, surroundings, symptoms } from "../ui/leads.js";
import { assignButton, ownership } from "../ui/owners.js";
import { ago, command, empty, facts, heading, link, more, panel, panelWith } from "../ui/parts.js";
import { isActive, problemBadges } from "../ui/problems.js";
import { mergeFields, splitFields } from "../ui/regroup.js";
import { spread } from "../ui/spread.js";
import { seriesTitle } from "../ui/titles.js";

const MOST_RERUNS = 10;
const SAME_NIGHT_MILLIS = 12 * 3_600_000;
// These differ from one build to the next as a matter of course.
const NAMING = ["build", "commit", "commit_time", "ci_job", "ci_url"];
const SUSPECTS = {
  code: "Code",
  machines: "Machines",
  tool: "The benchmark tool",
  unknown: "Code or machines",
};

function actions(problem, others, assignees) {
  if (!isActive(problem)) return null;
  const button = (kind, options, named) =>
    decisionButton(kind, { problem: problem.id, ...named }, { subject: problem.scope, ...options });
  const shown = seen(problem.members);
  return [
    problem.state === "open" && button("acknowledge", { primary: true }, shown),
    assignButton(problem, assignees),
    button("accept", {}, shown),
    problem.nodes.length > 0 && button("retire", { title: "Retire the node" }),
    button(
      "waive",
      {
        fields: () => waiverFields(problem.largest_percent ?? problem.severity_percent),
      },
      shown,
    ),
    button("exclude", {
      title: "Exclude its runs",
      subject: `Every run since the onset of ${problem.scope}`,
    }),
    others.length > 0 && button("merge", { fields: () => mergeFields(problem, others) }),
    problem.incidents.length > 1 && button("split", { fields: () => splitFields(problem) }),
  ];
}

function ending(problem) {
  if (problem.merged_into)
    return h(
      "p.body",
      "It was merged into ",
      link("problems", problem.merged_into, "another problem"),
      ".",
    );
  return (
    problem.state === "superseded" &&
    h("p.body", "Its series were judged again, or they or its node were retired.")
  );
}

function recovery({ recovering, members }) {
  const active = new Set(members.filter(isActive).map((loss) => loss.series.id));
  return (
    recovering > 0 && [
      h("strong", "It has begun. "),
      `The latest run is good again in ${recovering} of ${count(active.size, "series", "series")}. The problem ends once later runs confirm that.`,
    ]
  );
}

function splitOff(problem, decisions) {
  return decisions
    .filter(({ action, revoked }) => action.kind === "split" && !revoked)
    .filter(({ outcome }) => outcome && outcome.id !== problem.id)
    .map(({ outcome }) => h("p", link("problems", outcome.id, h("bdi", outcome.name))));
}

function explanation(problem, decisions) {
  const value = (text) => (text == null ? h("span.muted", "not set") : h("code", text));
  const changes = problem.changes
    .filter(({ field }) => !NAMING.includes(field))
    .map(({ field, before, after }) =>
      h("p", h("bdi", field), " ", value(before), " → ", value(after)),
    );
  const goodAgain = problem.members
    .map((loss) => loss.good_again)
    .filter(Boolean)
    .sort((one, other) => Date.parse(other.time) - Date.parse(one.time))[0];
  return panel(
    "What happened",
    h("p.lead", sentence(problem.summary)),
    problem.members.length > 1 &&
      h("p.body.muted", "In ", h("bdi", seriesTitle(problem.worst.series)), "."),
    ending(problem),
    facts([
      ["Recovery", recovery(problem)],
      ["Split off", splitOff(problem, decisions)],
      ["Points to", [h("strong", SUSPECTS[problem.points_to]), `: ${problem.why}`]],
      [
        "Node",
        problem.nodes.map((node) =>
          h(
            "a",
            { href: listHref("nodes", { cluster: problem.clusters[0], node }) },
            h("bdi", node),
          ),
        ),
      ],
      [
        "Culprit",
        problem.culprit && [
          commitAt(problem.links, problem.culprit),
          " ",
          h("bdi", problem.bisection.subject),
        ],
      ],
      ["Cost", problem.cost && h("bdi", problem.cost.summary)],
      ["Rerun", problem.rerun && sentence(problem.rerun)],
      // Its own ticket is in the heading.
      ...rangeFacts({
        ...problem,
        links: problem.links.filter(({ text }) => text !== problem.ticket),
      }),
      ["Good again", !isActive(problem) && runAt(problem.links, goodAgain)],
      ["Also changed", changes],
    ]),
  );
}

function answer(result, links) {
  const range = [commitAt(links, result.good), " to ", commitAt(links, result.bad)];
  const finding = {
    culprit: [
      h("strong", "The culprit is "),
      commitAt(links, result.bad),
      " ",
      h("bdi", result.subject),
      result.commit_author && [", by ", h("bdi", result.commit_author)],
    ],
    range: [h("strong", "The culprit is in "), range],
    no_loss: [h("strong", "No loss shows in "), range],
  };
  return h(
    "li",
    h("p", finding[result.outcome]),
    h(
      "p.muted",
      joined(
        [result.reason, count(result.runs, "run"), h("bdi", result.author), ago(result.time)],
        " · ",
      ),
    ),
  );
}

function bisection(problem) {
  const { id, bisect, bisections, links, jobs, points_to: suspect, merged_into: merged } = problem;
  const searching = jobs.some(
    (job) => job.kind === "bisect" && isUnfinished(job) && !job.waits_for,
  );
  return panel(
    "Find the commit",
    bisections.length > 0 &&
      h(
        "ul.items",
        bisections.map((result) => answer(result, links)),
      ),
    jobs.length > 0 && jobList(jobs, "", problem),
    isActive(problem) && h("div.body.actions", jobButtons(problem)),
    bisect && !merged && !searching && !problem.culprit
      ? [
          h(
            "div.body",
            command(
              `benchstream bisect --problem ${id} \\\n  --server ${serverAddress()} --git . -- /path/to/measure.sh`,
              "decide",
            ),
          ),
          h(
            "p.body.muted",
            "This searches by hand. The script builds the commit that it starts in, measures ",
            h("bdi", seriesTitle(bisect.series)),
            ", and writes the results to ",
            h("code", "$BENCHSTREAM_RESULTS"),
            ". The answer appears here.",
            suspect !== "code" &&
              suspect !== "unknown" &&
              " Rule out what this problem points to first.",
          ),
        ]
      : !bisections.length &&
          !searching &&
          empty("There is nothing to bisect: that takes a loss of speed between two commits."),
  );
}

function wanted(reruns) {
  const item = (rerun) =>
    h(
      "li",
      h("p", link("runs", rerun.run, h("bdi", rerun.series_name), ` on ${rerun.cluster}`)),
      h(
        "p.muted",
        rerun.reason,
        rerun.avoid_node && [" Use another node than ", h("bdi", rerun.avoid_node), "."],
      ),
    );
  return panelWith(
    "Wanted reruns",
    "Series that may belong to it",
    reruns.length
      ? h("ul.items", reruns.slice(0, MOST_RERUNS).map(item))
      : empty("No series is in doubt."),
    more(reruns.length - MOST_RERUNS),
  );
}

function mayBelong(rerun, { first_bad: onset, clusters, models }) {
  const near = clusters.includes(rerun.cluster) && models.includes(rerun.fields.model);
  return (
    (onset.commit != null && rerun.commit === onset.commit) ||
    (near && Date.parse(rerun.time) > Date.parse(onset.time) - SAME_NIGHT_MILLIS)
  );
}

export default {
  async load({ id }) {
    const [problem, active, { reruns }, decisions, { assignees }] = await Promise.all([
      getOne("problems", id),
      getAll("problems", { state: "open,acknowledged" }),
      get("reruns"),
      getAll("decisions", { problem: id, grouped: true }),
      get("owners"),
    ]);
    const worst = await find("incidents", problem.worst.incident);
    return {
      assignees,
      problem,
      worst,
      points: worst ? await surroundings(worst) : [],
      others: active.filter((other) => other.id !== id),
      reruns: reruns.filter((rerun) => mayBelong(rerun, problem)),
      decisions,
    };
  },

  title: ({ problem }) => `Problem: ${problem.scope}`,
  concerns: (type) => type !== "run",
  follows: ["job"],

  draw: ({ problem, worst, points, others, reruns, decisions, assignees }, route) => [
    heading({
      kind: "Problem",
      title: problem.scope,
      badges: problemBadges(problem),
      details: [
        h("span", "Began ", ago(problem.first_bad.time)),
        problem.common.tool,
        problem.common.branch && `branch ${problem.common.branch}`,
        ...ownership(problem),
      ],
      actions: actions(problem, others, assignees),
    }),
    h("div.grid.halves", explanation(problem, decisions), h("div.stack.filled", symptoms(problem))),
    panelWith(
      "What moved",
      "And what passed with the same commit or on the same night",
      spread(problem, route),
    ),
    h(
      "div.grid.halves.ragged",
      h(
        "div.stack",
        bisection(problem),
        isActive(problem) && wanted(reruns),
        panel("Decisions", decisionList(decisions, "Nothing has been decided.")),
      ),
      onsetChart(problem.worst.worst.metric, points, worst),
    ),
  ],
};
