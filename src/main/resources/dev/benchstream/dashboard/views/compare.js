// Two builds, releases or clusters held against each other.
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { words } from "../core/format.js";
import { queryString } from "../core/route.js";
import { comparison, sideDetails } from "../ui/comparison.js";
import { copyButton, downloadButton } from "../ui/export.js";
import { choice, filters, modelAndCluster, search } from "../ui/filters.js";
import { badge, empty, heading } from "../ui/parts.js";
import { asParameters, dayFields } from "../ui/runfilters.js";

const USUAL_LABELS = ["release", "build", "commit"];
const NO_SIDES = new Set(["commit_time", "sample"]);

const term = (name, value) => `${name}=${value.replaceAll(",", "\\,")}`;

/** The field that the sides differ in, and the selectors that it offers, the latest first. */
async function offer(route, fleet) {
  const names = (await get("labels")).names.filter((name) => !NO_SIDES.has(name));
  const by =
    route.query.get("by") ??
    /^([^=,]+)=/.exec(route.query.get("candidate") ?? "")?.[1] ??
    USUAL_LABELS.find((name) => names.includes(name)) ??
    "cluster";
  const values =
    by === "cluster"
      ? fleet.clusters.map((cluster) => cluster.name).reverse()
      : (await get("labels", { name: by })).values;
  const sides = values.map((value) => [term(by, value), value]);
  return { names: [...new Set(["cluster", ...names])], by, sides };
}

function form({ fleet, names, by, sides, baseline, candidate }, route) {
  const [model, cluster] = modelAndCluster(route, fleet);
  return filters(
    route,
    [
      choice(
        "Compare by",
        "by",
        by,
        names.map((name) => [name, words(name)]),
      ),
      choice("Baseline", "baseline", baseline, sides),
      choice("Candidate", "candidate", candidate, sides),
      model,
      by !== "cluster" && cluster,
      search("Workloads may differ in", "ignore", route.query.get("ignore"), "gpu, gpus"),
      dayFields(route),
    ],
    (changes, changed) => {
      asParameters(changes);
      if (changed === "by") changes.baseline = changes.candidate = null;
      if (changes.by[0] === "cluster") changes.cluster = null;
    },
  );
}

function question({ baseline, candidate }, route) {
  const scope = ["model", "cluster"]
    .filter((name) => route.query.get(name))
    .map((name) => term(name, route.query.get(name)))
    .join(",");
  return { baseline, candidate, scope, ...route.pick("ignore", "since", "until") };
}

function actions(data, route) {
  const markdown = () => `compare${queryString({ ...question(data, route), format: "markdown" })}`;
  const swapped = route.with({ baseline: data.candidate, candidate: data.baseline });
  return [
    h("a.button", { href: swapped }, "Swap sides"),
    copyButton("Copy as Markdown", markdown),
    downloadButton("Download", "comparison.md", markdown),
  ];
}

// Sides that match nothing must not take the form away.
async function judged(baseline, candidate, route) {
  if (!baseline || !candidate) return {};
  try {
    return { report: await get("compare", question({ baseline, candidate }, route)) };
  } catch (fault) {
    if (fault.status !== 400) throw fault;
    return { refusal: fault.message };
  }
}

export default {
  async load(route) {
    const { models, clusters } = await get("fleet", { limit: 1 });
    const fleet = { models, clusters };
    const offered = await offer(route, fleet);
    const selectors = offered.sides.map(([selector]) => selector);
    const candidate = route.query.get("candidate") ?? selectors[0];
    const baseline =
      route.query.get("baseline") ??
      selectors[selectors.indexOf(candidate) + 1] ??
      selectors.find((other) => other !== candidate);
    return {
      fleet,
      ...offered,
      baseline,
      candidate,
      ...(await judged(baseline, candidate, route)),
    };
  },

  title: () => "Compare",
  implied: ({ baseline, candidate }) => baseline && candidate && { baseline, candidate },
  concerns: (type) => type === "verdict",

  draw(data, route) {
    const { report, refusal, baseline, candidate, by } = data;
    return [
      heading(
        report
          ? {
              kind: "Compare",
              title: `${candidate} against ${baseline}`,
              badges: badge(report.verdict),
              details: sideDetails(report),
              actions: actions(data, route),
            }
          : {
              title: "Compare",
              details: ["Two builds, releases or clusters, workload by workload."],
            },
      ),
      form(data, route),
      refusal && h("p.fault", { role: "alert" }, refusal),
      report && comparison(report),
      !report &&
        !refusal &&
        h(
          "section.panel",
          empty(
            `Comparing needs runs with two values of ${by}. Choose another field, or publish runs with a label such as release.`,
          ),
        ),
    ];
  },
};
