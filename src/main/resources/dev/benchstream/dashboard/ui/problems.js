// Problems in lists.
import { h } from "../core/dom.js";
import { figureTitle, sentence, signedPercent } from "../core/format.js";
import { commitCode } from "./leads.js";
import { ownership } from "./owners.js";
import { ago, badge, empty, link } from "./parts.js";

export function isActive({ state }) {
  return state === "open" || state === "acknowledged";
}

/** Those that nobody has taken up come first, and then the largest. */
export function mostUrgentFirst(one, other) {
  const rank = (problem) => (problem.waived ? 2 : problem.state === "open" ? 0 : 1);
  return rank(one) - rank(other) || other.severity_percent - one.severity_percent;
}

export function problemBadges(problem) {
  return [
    badge(problem.state),
    problem.waived && badge("waived"),
    problem.one_off && badge("one-off"),
  ];
}

function size({ severity_percent: percent, metric, cause }) {
  const title = metric && figureTitle(metric);
  return h(
    "p.size",
    h("strong", signedPercent(percent).replace("+", "")),
    h(
      "span.muted",
      metric === "request_error_rate"
        ? title
        : [cause === "noise" ? "noise in" : "worse", title && ` ${title}`],
    ),
  );
}

function item(problem) {
  const onset = problem.first_bad;
  return h(
    "li.sized",
    h(
      "div",
      h(
        "p",
        link("problems", problem.id, h("bdi", problem.scope ?? "A problem")),
        problemBadges(problem),
      ),
      h("p", sentence(problem.summary)),
      h(
        "p.muted",
        "Began ",
        ago(onset.time),
        onset.commit && [" with commit ", commitCode(onset.commit)],
        problem.culprit && [" · the culprit is ", commitCode(problem.culprit)],
        ownership(problem).map((each) => [" · ", each]),
      ),
    ),
    size(problem),
  );
}

export function problemList(problems, whenEmpty) {
  return problems.length ? h("ul.items", problems.map(item)) : empty(whenEmpty);
}
