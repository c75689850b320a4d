// The runs in progress, redrawn as their windows come.
import { h, mount } from "../core/dom.js";
import { amount, count, load, number } from "../core/format.js";
import { arriving } from "../core/live.js";
import { stream } from "../core/stream.js";
import { ago, badge, empty, link } from "./parts.js";

const MOST_SHOWN = 8;
const REDRAW_MILLIS = 300;

export function progress({ requests, planned_requests: planned }) {
  const done = (requests.ok ?? 0) + (requests.failed ?? 0);
  return [
    h("progress", { max: planned, value: planned && done, "aria-label": "Requests done" }),
    h(
      "p.muted",
      planned ? `${number(done)} of ${count(planned, "request")}` : count(done, "request"),
      requests.failed > 0 && `, ${number(requests.failed)} failed`,
    ),
  ];
}

function figures(window) {
  const recent = window.last_10s;
  return [
    progress(window),
    h(
      "p.muted",
      window.stalled
        ? badge("stalled")
        : [
            amount(recent?.token_rate, "tokens/s"),
            " · TTFT p50 ",
            amount(recent?.time_to_first_token?.p50, "ms"),
          ],
      " · ",
      ago(window.event_time),
    ),
  ].flat();
}

// A run's link is made once: replacing it would swallow clicks and lose the keyboard's place.
function redraw(host, items) {
  const windows = arriving();
  const shown = windows.slice(0, MOST_SHOWN);
  const runs = shown.map((window) => window.run);
  if (!host.firstChild || runs.join() !== [...items.keys()].join()) {
    items.clear();
    for (const window of shown) {
      const name = [
        h("bdi", window.model ?? "unknown model"),
        window.concurrency && `, ${load(window)}`,
        ` on ${window.cluster}`,
      ];
      items.set(window.run, h("li", h("p", link("runs", window.run, name)), h("div")));
    }
    host.replaceChildren(
      shown.length ? h("ul.items", [...items.values()]) : empty("No run is arriving."),
      h("p.more.muted"),
    );
  }
  for (const window of shown) items.get(window.run).lastChild.replaceChildren(...figures(window));
  host.lastChild.textContent =
    windows.length > MOST_SHOWN ? `and ${windows.length - MOST_SHOWN} more` : "";
}

export function arrivingList() {
  return mount((host) => {
    const items = new Map();
    let timer = null;
    const stopListening = stream.listen(() => {
      timer ??= setTimeout(() => {
        timer = null;
        redraw(host, items);
      }, REDRAW_MILLIS);
    });
    redraw(host, items);
    return () => {
      stopListening();
      clearTimeout(timer);
    };
  });
}
