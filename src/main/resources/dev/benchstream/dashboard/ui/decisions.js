// Decisions in lists: what each is about, from what to what, and the way back.
import { h, joined } from "../core/dom.js";
import { count, number, words } from "../core/format.js";
import { now } from "../core/live.js";
import { decisionButton } from "./decide.js";
import { ago, badge, chips, empty, link, outward } from "./parts.js";

function named(thing, fallback) {
  return thing ? link(thing.list, thing.id, h("bdi", thing.name)) : fallback;
}

function correction({ action, subject, published_with: before }) {
  const { run_count: howMany, scope, cluster, labels, remove_labels: removed } = action;
  return [
    scope || howMany > 1
      ? [count(howMany, "run"), scope && [" with ", chips(scope)], subject && ", such as one of "]
      : "a run of ",
    named(subject),
    before && [", published with ", chips(before)],
    cluster && [" to the cluster ", h("bdi", cluster)],
    labels && [" setting ", chips(labels)],
    removed && [" removing ", h("bdi", removed.join(", "))],
  ];
}

function assignment({ action: { assignee, ticket }, subject, links }) {
  return [
    named(subject, "a problem"),
    assignee != null && [" to ", assignee ? h("bdi", assignee) : "nobody"],
    ticket != null &&
      (ticket ? [", ticket ", outward(links, "ticket", ticket)] : ", without a ticket"),
  ];
}

function waiver({ action, subject, links }, others) {
  const terms = Object.entries(action.scope).filter(([name]) => !subject || name !== "series");
  return [
    joined([named(subject), chips(Object.fromEntries(terms))], " "),
    others,
    ` up to ${number(action.bound_percent)}%, ticket `,
    outward(links, "ticket", action.ticket),
    action.file && [", from ", h("bdi", action.file)],
  ];
}

export function subjectOf(decision) {
  const { action, subject, outcome, revokes, alongside = 0 } = decision;
  const howMany = Math.max(alongside, decision.others);
  const others = howMany > 0 && ` and ${number(howMany)} more`;
  switch (action.kind) {
    case "waive":
      return waiver(decision, others);
    case "assign":
      return assignment(decision);
    case "withdraw":
    case "relabel":
      return correction(decision);
    case "retire_node":
      return [h("bdi", action.node), " on ", h("bdi", action.cluster)];
    case "merge":
      return [named(subject, "a problem"), " into ", named(outcome, "another")];
    case "split":
      return [
        named(outcome, count(action.losses.length, "loss", "losses")),
        " from ",
        named(subject, "a problem"),
      ];
    case "revoke":
      return revokes
        ? ["“", words(revokes.action.kind), " ", subjectOf(revokes), "”", others]
        : ["a decision that is not stored", others];
    case "exclude":
      return ["a run of ", named(subject, "a series"), others];
    case "pin":
      return [named(subject, "a series"), others, ` to ${count(action.runs.length, "run")}`];
    default:
      return [named(subject, "a series"), others];
  }
}

function item(decision) {
  const { kind, expires } = decision.action;
  const expired = Date.parse(expires) <= now();
  const what = h("span", h("strong", words(kind)), " ", subjectOf(decision));
  return h(
    "li.decision",
    h(
      "div",
      h("p", what, decision.revoked && badge("revoked")),
      h("p", h("bdi", decision.reason)),
      h(
        "p.muted",
        h("bdi", decision.author),
        " · ",
        ago(decision.time),
        expires && [expired ? " · expired " : " · expires ", ago(expires)],
      ),
    ),
    !decision.revoked &&
      kind !== "revoke" &&
      !expired &&
      decisionButton(
        "revoke",
        // Also those that this list does not show, such as the rest of a problem's.
        { decision: decision.id, all: decision.others ? true : undefined },
        { subject: what.textContent },
      ),
  );
}

export function decisionList(decisions, whenEmpty) {
  return decisions.length ? h("ul.items", decisions.map(item)) : empty(whenEmpty);
}
