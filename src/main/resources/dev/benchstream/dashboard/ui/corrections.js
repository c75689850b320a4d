// Buttons to pin, withdraw and relabel, for a run or a series.
import { h } from "../core/dom.js";
import { listHref } from "../core/route.js";
import { decisionButton } from "./decide.js";
import { choice, field } from "./filters.js";

function optional(title, name, placeholder) {
  return field(title, h("input", { name, placeholder, maxlength: 2000, spellcheck: "false" }));
}

function tolerance() {
  const input = h("input", {
    name: "tolerance_percent",
    type: "number",
    required: true,
    min: 0.1,
    max: 1000,
    step: "any",
    value: 5,
  });
  return field("Tolerance (%)", input);
}

const withTolerance = (request) => ({
  ...request,
  tolerance_percent: Number(request.tolerance_percent),
});

export function pinRun(run, subject) {
  const fit = run.validity === "valid" && !run.excluded && !run.labels.pr;
  return (
    fit &&
    decisionButton(
      "pin",
      { series: run.series, runs: [run.id] },
      { subject, fields: tolerance, shape: withTolerance },
    )
  );
}

/** `labels` are those of its latest run, which suggest what to pin. */
export function pinSeries(series, labels, subject) {
  const name = ["release", "build", "commit"].find((each) => labels[each]);
  const fields = () => [
    field(
      "To its runs with these labels",
      h("input", {
        name: "release",
        required: true,
        value: name && `${name}=${labels[name]}`,
        placeholder: "release=v1.2",
      }),
    ),
    tolerance(),
  ];
  return decisionButton("pin", { series: series.id }, { subject, fields, shape: withTolerance });
}

/** The sets of runs that share a mistake as a rule. `run` is absent on a series' page. */
function reach({ series, cluster, run }) {
  const job = ["build", "commit"].find((name) => /^[^,*]+$/.test(run?.labels[name] ?? ""));
  const options = [
    run && ["", "This run"],
    job && [
      `cluster=${cluster},${job}=${run.labels[job]}`,
      `All of ${job} ${run.labels[job]} on ${cluster}`,
    ],
    [`series=${series}`, "All of this series"],
    [`cluster=${cluster}`, `All of the cluster ${cluster}`],
  ];
  return choice("Which runs", "scope", null, options.filter(Boolean));
}

function listOf(text, separator = ",") {
  return text
    .split(separator)
    .map((each) => each.trim())
    .filter(Boolean);
}

function labelsOf(text) {
  // A comma that no name and equals sign follow belongs to the value.
  const pairs = listOf(text, /,(?=\s*(?:[\w.-]+\s*=|$))/).map((pair) => {
    const [, name, value] = /^([^=]+)=(.+)$/.exec(pair) ?? [];
    if (!name) throw new Error(`"${pair}" is not a label such as gpu=H100.`);
    return [name.trim(), value.trim()];
  });
  return Object.fromEntries(pairs);
}

/** `place` has the id of a `series`, its `cluster`, and perhaps one `run` of it. */
export function correctionButtons(place, subject) {
  const scoped = ({ scope, ...request }) => ({
    ...request,
    ...(scope ? { scope } : { run: place.run.id }),
  });
  // The page that is left may be about nothing, and the list of decisions offers the way back.
  const onward = listHref("decisions");
  return [
    decisionButton(
      "relabel",
      {},
      {
        subject,
        fields: () => [
          reach(place),
          optional("Move to the cluster", "cluster", place.cluster),
          optional("Set labels, separated by commas", "labels", "gpu=H100, release=1.2"),
          optional("Remove labels", "remove_labels", "pr"),
        ],
        shape: (request) => ({
          ...scoped(request),
          cluster: request.cluster.trim() || undefined,
          labels: labelsOf(request.labels),
          remove_labels: listOf(request.remove_labels),
        }),
        onward: !place.run && onward,
      },
    ),
    decisionButton("withdraw", {}, { subject, fields: () => reach(place), shape: scoped, onward }),
  ];
}
