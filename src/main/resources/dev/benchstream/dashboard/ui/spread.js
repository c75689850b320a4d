// How far a problem reaches: loads by models and clusters, with what moved and what did not.
import { h, joined } from "../core/dom.js";
import { figureTitle, UNKNOWN } from "../core/format.js";
import { itemHref } from "../core/route.js";
import { choice, filters } from "./filters.js";
import { change } from "./lists.js";
import { badge, more, toneOf } from "./parts.js";
import { table } from "./table.js";

const MOST_UNMOVED_ROWS = 8;
// The first of these that a series has is its load.
const LOADS = [
  ["request_rate", (value) => `${value} req/s`],
  ["concurrency", (value) => `Concurrency ${value}`],
  ["workload.users", (value) => `${value} users`],
  ["workload.sweep_position", (value) => `Step ${value}`],
];
const ALONG_A_ROW = ["load", "workload.prompts"];

function loadOf({ identity }) {
  const rank = LOADS.findIndex(([field]) => identity[field] != null);
  if (rank < 0) return { title: "No fixed load", rank: LOADS.length, value: 0 };
  const [field, title] = LOADS[rank];
  return { field, title: title(identity[field]), rank, value: Number(identity[field]) };
}

/** All that names a series but its load. */
function placeOf(series) {
  const left = [loadOf(series).field, ...ALONG_A_ROW];
  const fields = Object.entries(series.identity).filter(([field]) => !left.includes(field));
  return { ...Object.fromEntries(fields), cluster: series.cluster, tool: series.tool };
}

/** The worst figure comes first, as it alone is held against the level just before the loss. */
function figuresOf(loss) {
  return [loss.worst, ...loss.figures];
}

function sizeIn(figure, loss) {
  const own = figuresOf(loss).find((each) => each.metric === figure);
  if (own) return h("strong", change(own));
  return loss.figures.length ? "not in this figure" : "not kept for this figure";
}

function cell(point, figure) {
  if (!point) return h("span.muted", { title: "Not known to have run or passed" }, UNKNOWN);
  const { series, loss } = point;
  const state = !loss ? "steady" : loss.waiver ? "waived" : loss.state;
  return h(
    `a.cell.${toneOf(state).tone}`,
    { href: loss ? itemHref("incidents", loss.incident) : itemHref("series", series.id) },
    h("span.cluster", loadOf(series).title),
    badge(state),
    h("span", loss ? sizeIn(figure, loss) : "did not move"),
  );
}

/** Besides its model and cluster, what tells a row from the others that have those. */
function rowTitle({ place }, rows) {
  const { model, cluster, ...rest } = place;
  const namesakes = rows.filter(
    (row) => row.place.model === model && row.place.cluster === cluster,
  );
  const own = Object.entries(rest).filter(([field, value]) =>
    namesakes.some((row) => row.place[field] !== value),
  );
  return [
    h("bdi", model ?? "unknown model"),
    h(
      "p.muted",
      joined([cluster, own.map(([field, value]) => h("bdi", `${field}=${value}`))], " · "),
    ),
  ];
}

/** Those in which the most members show come first, and among them that of the worst. */
function figuresAmong(members) {
  const named = members.flatMap((loss) => [...new Set(figuresOf(loss).map((each) => each.metric))]);
  return [...Map.groupBy(named, (figure) => figure).values()]
    .sort((one, other) => other.length - one.length)
    .map(([figure]) => figure);
}

export function spread({ members, unmoved }, route) {
  const figures = figuresAmong(members);
  const figure = route.query.get("figure") ?? figures[0];
  const points = [...members.map((loss) => ({ series: loss.series, loss })), ...unmoved];
  const rows = [...Map.groupBy(points, ({ series }) => JSON.stringify(placeOf(series))).values()]
    .map((own) => ({ place: placeOf(own[0].series), own, moved: own.some((each) => each.loss) }))
    .map((row) => ({
      ...row,
      name: [row.place.model, row.place.cluster, JSON.stringify(row.place)].join(),
    }))
    .sort(
      (one, other) =>
        other.moved - one.moved || one.name.localeCompare(other.name, "en", { numeric: true }),
    );
  const shown = rows.slice(0, rows.filter((row) => row.moved).length + MOST_UNMOVED_ROWS);
  const loads = shown
    .flatMap((row) => row.own.map(({ series }) => loadOf(series)))
    .sort((one, other) => one.rank - other.rank || one.value - other.value);
  const column = (title) => ({
    title,
    kind: "matrix",
    cell: (row) => {
      const here = row.own.filter(({ series }) => loadOf(series).title === title);
      return here.length ? here.map((point) => cell(point, figure)) : cell(null);
    },
  });
  return h(
    "div.fleet.spread",
    filters(route, [
      choice(
        "Change in",
        "figure",
        figure,
        figures.map((each) => [each, figureTitle(each)]),
      ),
    ]),
    table(
      [
        { title: "Model and cluster", kind: "text", cell: (row) => rowTitle(row, shown) },
        ...[...new Set(loads.map((load) => load.title))].map(column),
      ],
      shown,
    ),
    more(rows.length - shown.length, null, { suffix: " rows in which nothing moved" }),
  );
}
