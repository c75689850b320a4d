// A model under rising load: its Pareto frontier, and the highest load that meets the SLOs.
import { DIVISORS, paretoChart } from "../chart/pareto.js";
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { figureNamed, figureTitle, number, shortUnit, UNKNOWN, words } from "../core/format.js";
import { choice, filters, narrowing, search } from "../ui/filters.js";
import { ago, badge, empty, heading, link, panel, panelWith } from "../ui/parts.js";
import { table } from "../ui/table.js";

const MOST_CURVES = 12;
const MOST_UNPLOTTED = 30;
const PER = [
  ["", "All GPUs"],
  ["decode_gpu", "Decode GPUs only"],
];

function form({ model, fleet, sweep }, route) {
  const by = route.query.get("by");
  const build = (i) =>
    choice(i ? "Against" : "Build", "build", sweep.shown_builds[i], [
      ["", "None"],
      ...sweep.builds,
    ]);
  return filters(
    route,
    [
      choice("Model", "model", model, fleet.models),
      narrowing(
        route,
        "Cluster",
        "cluster",
        fleet.clusters.map((cluster) => cluster.name),
      ),
      choice("Compare", "by", by, [
        ["", "Latest runs"],
        ...sweep.labels.map((label) => [label, `By ${label}`]),
      ]),
      by && [build(0), build(1)],
      choice("Divide by", "per", route.query.get("per"), PER),
      search(
        "SLOs, separated by commas",
        "slo",
        route.query.getAll("slo").join(", "),
        "TTFT p95<500ms",
      ),
      search(
        "Price of a GPU hour",
        "gpu_hour_cost",
        route.query.get("gpu_hour_cost"),
        "the policy's",
      ),
      search("Curves", "q", route.query.get("q"), "part of a name"),
    ],
    (changes, changed) => {
      if (changed === "model") changes.by = null;
      if (changed === "model" || changed === "by") changes.build = null;
    },
  );
}

function curvePanel(curve, sweep) {
  const divisor = DIVISORS[sweep.divisor];
  const plotted = (point) => point.tokens_per_user != null && divisor.of(point) != null;
  const sloColumn = (slo, i) => ({
    title: `${figureTitle(slo.split(/[<>]/)[0])} (${shortUnit(curve.points[0].checks[i].unit)})`,
    kind: "number",
    cell: (point) => number(point.checks[i].value),
  });
  const outcome = {
    title: "SLO",
    cell: ({ meets }) => badge(meets == null ? "unknown" : meets ? "met" : "broken"),
  };
  const goodput = sweep.goodput_limits.length > 0 && {
    title: "Goodput (req/s)",
    kind: "number.minor",
    cell: ({ goodput: known }) =>
      [...new Set([number(known?.low), number(known?.high)])].join(" to "),
  };
  const frontier = {
    title: "Frontier",
    kind: "minor",
    cell: (point) =>
      point.leading
        ? "overall"
        : point.frontier
          ? "of this curve"
          : plotted(point)
            ? "no"
            : UNKNOWN,
  };
  const cost = curve.points.some((point) => point.cost_per_million_tokens != null) && {
    title: "Cost/M tokens",
    kind: "number",
    cell: (point) => number(point.cost_per_million_tokens),
  };
  const work = {
    title: words(divisor.unit),
    kind: cost ? "number.minor" : "number",
    cell: (point) => number(divisor.of(point)),
  };
  const times = curve.points.map((point) => point.time).sort();
  return panelWith(
    h("bdi", curve.name),
    ["oldest point ", ago(times[0])],
    curve.capacity && h("p.body.answer", curve.capacity.summary),
    table(
      [
        {
          title: words(curve.axis),
          kind: "number",
          cell: (point) => link("runs", point.runs[0], number(point.load)),
        },
        // Before the figures, of which there may be more than fit.
        ...(sweep.slos.length ? [outcome] : []),
        {
          title: "Tokens/s/user",
          kind: sweep.slos.length ? "number.minor" : "number",
          cell: (point) => number(point.tokens_per_user),
        },
        // The cost says the same, and with SLOs there is no room for both.
        ...(cost && sweep.slos.length ? [] : [work]),
        ...(cost ? [cost] : []),
        ...(sweep.slos.length
          ? [...sweep.slos.map(sloColumn), goodput].filter(Boolean)
          : [frontier]),
      ],
      curve.points,
    ),
  );
}

function unplotted(runs) {
  const item = (each) =>
    h(
      "li",
      h(
        "p",
        link("runs", each.run, h("bdi", each.series), ` on ${each.cluster}`),
        each.validity !== "valid" && badge(each.validity),
      ),
      h("p.muted", each.reason),
    );
  return panelWith(
    "Not plotted",
    runs.length > MOST_UNPLOTTED && `${MOST_UNPLOTTED} of ${runs.length}`,
    h("ul.items", runs.slice(0, MOST_UNPLOTTED).map(item)),
  );
}

/** A curve on the overall frontier is shown whatever the search and the limit. */
function shownOf(curves, query) {
  const leading = curves.filter((curve) => curve.points.some((point) => point.leading));
  const found = curves
    .filter((curve) => !leading.includes(curve))
    .filter((curve) => curve.name.toLowerCase().includes(query.toLowerCase()))
    .slice(0, query ? MOST_CURVES : Math.max(0, MOST_CURVES - leading.length));
  return curves.filter((curve) => leading.includes(curve) || found.includes(curve));
}

// A mistyped SLO or price must not take the form away, so the curves are then shown without it.
async function sweepOf(query, typed) {
  try {
    return { sweep: await get("sweep", { ...query, ...typed }) };
  } catch (fault) {
    if (fault.status !== 400 || !Object.values(typed).flat().length) throw fault;
    return { sweep: await get("sweep", query), fault: fault.message };
  }
}

export default {
  async load(route) {
    const [fleet, latest] = await Promise.all([
      get("fleet", { limit: 1 }),
      get("runs", { limit: 1 }),
    ]);
    const model = route.query.get("model") ?? latest.runs[0]?.model ?? fleet.models[0];
    if (!model) return {};
    const slo = route.query
      .getAll("slo")
      .flatMap((text) => text.replace(/(?<=\d),(?=\d{3}(?!\d))/g, "").split(","))
      .map((text) => text.trim().replace(/^[^<>]+(?=[<>])/, figureNamed))
      .filter(Boolean);
    const answer = await sweepOf(
      { ...route.pick("cluster", "per", "by", "build"), model },
      { slo, ...route.pick("gpu_hour_cost") },
    );
    return { model, fleet: { models: fleet.models, clusters: fleet.clusters }, ...answer };
  },

  title: () => "Sweep",
  implied: ({ model }) => model && { model },
  concerns: (_type, event, { model }) => !model || event.model === model,

  draw(data, route) {
    const { sweep } = data;
    const top = heading({
      title: "Sweep",
      details: ["Speed for each user against work for each GPU. Up and to the right is better."],
    });
    if (!sweep)
      return [
        top,
        panel(
          "Pareto frontier",
          empty("Publish one model at several loads, with the label gpus, to see its curve."),
        ),
      ];
    const curves = shownOf(sweep.curves, route.query.get("q") ?? "");
    const note = [
      "Numbers on the chart are loads.",
      sweep.per_user_from === "inter_token_latency" && " Tokens/s/user is one over the mean ITL.",
    ];
    return [
      top,
      form(data, route),
      data.fault && h("p.fault", { role: "alert" }, data.fault),
      sweep.curves.length > curves.length &&
        h(
          "p.muted",
          `${curves.length} of ${sweep.curves.length} curves are shown, with all that lead. Search by name to see others.`,
        ),
      panelWith(
        ["Pareto frontier of ", h("bdi", data.model)],
        note,
        curves.length
          ? paretoChart(curves, DIVISORS[sweep.divisor])
          : empty("No sound run matches."),
      ),
      h(
        "div.grid.halves",
        curves.map((curve) => curvePanel(curve, sweep)),
      ),
      sweep.unplotted.length > 0 && unplotted(sweep.unplotted),
    ];
  },
};
