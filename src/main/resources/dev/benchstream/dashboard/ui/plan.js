// What a decision will do, as the server foresees it.
import { h, joined } from "../core/dom.js";
import { amount, count, figureTitle, number, sentence } from "../core/format.js";
import { badge, more } from "./parts.js";
import { table } from "./table.js";

const VERBS = {
  acknowledge: "marks",
  accept: "lowers the bar of",
  waive: "is for",
  exclude: "excludes",
  withdraw: "withdraws",
  relabel: "relabels",
  pin: "pins",
  retire: "retires",
  merge: "makes one problem of",
  split: "takes out",
};

function reach({ kind }, { decisions, runs, series, problems }) {
  if (kind === "revoke") return `This takes back ${count(decisions, "decision")}.`;
  if (!series) return null;
  const names = problems.map(({ name }) => h("bdi", `“${name}”`));
  return [
    `This ${VERBS[kind]} `,
    h("strong", runs > 0 && `${count(runs, "run")} of `, count(series, "series", "series")),
    names.length > 0 && [", now in ", joined(names, " and ")],
    ".",
  ];
}

function newLevels({ levels, series }) {
  const item = ({ series: name, worst }) =>
    h(
      "li",
      h("bdi", name),
      h(
        "p.muted",
        `${figureTitle(worst.metric)}: `,
        worst.baseline != null && `from ${amount(worst.baseline, worst.unit)} `,
        `to ${amount(worst.value, worst.unit)}`,
      ),
    );
  return [h("ul.choices", levels.map(item)), more(series - levels.length)];
}

function bounds({ figures }, bound) {
  const covered = ({ nature, percent }) =>
    nature === "speed" && Math.round(10 * percent) / 10 <= bound;
  return (
    figures.length > 0 &&
    table(
      [
        { title: "Figure", kind: "text", cell: (each) => figureTitle(each.metric) },
        { title: "Largest loss", kind: "number", cell: (each) => `${number(each.percent)}%` },
        { title: "Bound", kind: "number.minor", cell: () => `${number(bound)}%` },
        { title: "", cell: (each) => badge(covered(each) ? "waived" : "open") },
      ],
      figures,
    )
  );
}

export function planOf(request, plan) {
  if (plan.refusal) return h("p.muted", `${sentence(plan.refusal)}.`);
  return [
    h("p", reach(request, plan)),
    request.kind === "accept" && newLevels(plan),
    request.kind === "waive" && bounds(plan, request.bound_percent),
  ];
}
