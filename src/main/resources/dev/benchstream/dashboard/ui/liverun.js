// A run that is arriving: its figures and charts follow its windows.
import { activityCharts } from "../chart/activity.js";
import { h, mount } from "../core/dom.js";
import { amount, figureTitle, load } from "../core/format.js";
import { stream } from "../core/stream.js";
import { progress } from "./arriving.js";
import { ago, badge, heading, tile } from "./parts.js";

const MOST_STEPS = 1800;

// Outlives a redraw, since a server that has restarted has no trail.
let shown = { run: null, steps: [] };

function tiles({ last_10s: recent, so_far: whole }) {
  const figure = (title, unit, of) =>
    tile({
      title,
      unit,
      value: recent && of(recent),
      note: `${amount(whole && of(whole), unit)} so far`,
    });
  const latency = (metric) =>
    figure(`${figureTitle(metric)} p50`, "ms", (activity) => activity[metric]?.p50);
  return h(
    "div.tiles",
    figure("Output throughput", "tokens/s", (activity) => activity.token_rate),
    figure("In flight", "requests", (activity) => activity.in_flight),
    ["time_to_first_token", "inter_token_latency", "request_latency"].map(latency),
    figure("Error rate", "%", (activity) => activity.error_rate),
  );
}

function status(window) {
  const age = window.event_time
    ? ["The latest request ended ", ago(window.event_time), "."]
    : "No request has ended yet.";
  const note = window.stalled
    ? h("p", badge("stalled"), " No request has come for longer than usual. ", age)
    : h(
        "p.muted",
        "Figures cover 10 seconds. A request is reported only when it ends, so throughput and requests in flight ",
        window.known_until
          ? ["are those of ", ago(window.known_until), ". "]
          : "are not known yet. ",
        age,
      );
  return [h("div", progress(window), note), tiles(window)];
}

export function liveRun({ window: first, trail }) {
  const stepOf = ({ time, known_until: known, activity }) => ({
    x: Date.parse(time) / 1000,
    known: Date.parse(known) / 1000,
    activity,
  });
  const kept = shown.run === first.run ? shown.steps : [];
  let steps = [...kept, ...trail.map(stepOf).filter((step) => step.x > (kept.at(-1)?.x ?? 0))];
  shown = { run: first.run, steps };
  const charts = activityCharts(steps, {
    arriving: true,
    xText: (second) => new Date(1000 * second).toLocaleTimeString("en-GB"),
  });
  const figures = mount((host) =>
    stream.listen((type, window) => {
      if (type !== "window" || window.run !== first.run) return;
      host.replaceChildren(...status(window));
      const step = stepOf({ ...window, time: window.event_time, activity: window.last_10s });
      if (step.activity && step.x > (steps.at(-1)?.x ?? 0)) {
        steps = shown.steps = [...steps, step].slice(-MOST_STEPS);
        charts.update(steps);
      }
    }),
  );
  figures.className = "stack";
  figures.append(...status(first));
  const title = `${first.model ?? "Unknown model"}${first.concurrency ? `, ${load(first)}` : ""} on ${first.cluster}`;
  return [heading({ kind: "Run", title, badges: badge("live") }), figures, charts];
}
