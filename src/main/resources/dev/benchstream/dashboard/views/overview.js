// What broke, where, and since when.
import { get, getAll } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, load } from "../core/format.js";
import { now } from "../core/live.js";
import { listHref, serverAddress } from "../core/route.js";
import { arrivingList } from "../ui/arriving.js";
import { subjectOf } from "../ui/decisions.js";
import { runTable } from "../ui/lists.js";
import { ago, badge, command, empty, link, more, panel, panelWith, tile } from "../ui/parts.js";
import { mostUrgentFirst, problemList } from "../ui/problems.js";

const SHOWN = 5;
const PROBLEMS_SHOWN = 10;
const WEEK_MILLIS = 7 * 86_400_000;
const ACTIVE = "open,acknowledged";
const UNSOUND = "invalid,incomplete";

const sum = (clusters, name) => clusters.reduce((total, cluster) => total + cluster[name], 0);
const all = (name, query) => h("a", { href: listHref(name, query) }, "See all");

function list(items, whenEmpty, { total = items.length } = {}) {
  if (!items.length) return empty(whenEmpty);
  const shown = items.slice(0, SHOWN);
  return [h("ul.items", shown), more(total - shown.length)];
}

function welcome() {
  return h(
    "section.panel.notice",
    h("h1", "No runs yet"),
    h(
      "p",
      "Publish the results of aiperf, genai-perf or another supported tool, and they appear here at once:",
    ),
    command(
      `benchstream publish artifacts/ --cluster my-cluster \\\n  --server ${serverAddress()}`,
      "publish:my-cluster",
    ),
    h("p.muted", "To look around first, ", h("code", "benchstream demo"), " serves sample data."),
  );
}

function tiles({ problems, fleet, waivers }) {
  const waived = problems.filter((problem) => problem.waived).length;
  const open = problems.filter((problem) => problem.state === "open" && !problem.waived).length;
  const silent = sum(fleet.clusters, "silent");
  return h(
    "div.tiles",
    tile({
      title: "Open problems",
      value: open,
      note: `and ${problems.length - open - waived} acknowledged, ${waived} waived`,
      tone: open && "bad",
      href: listHref("problems", { state: ACTIVE }),
    }),
    tile({
      title: "Series watched",
      value: sum(fleet.clusters, "series"),
      note: `on ${count(fleet.clusters.length, "cluster")}`,
      href: listHref("fleet"),
    }),
    tile({
      title: "Silent series",
      value: silent,
      note: "overdue for a run",
      tone: silent && "warn",
      href: listHref("fleet", { health: "silent" }),
    }),
    tile({
      title: "Waivers expiring",
      value: waivers.length,
      note: "within 7 days",
      tone: waivers.length && "warn",
      href: listHref("decisions"),
    }),
  );
}

function unsoundItem(run) {
  return h(
    "li",
    h(
      "p",
      link(
        "runs",
        run.id,
        h("bdi", run.model ?? "unknown model"),
        `, ${load(run)} on ${run.cluster}`,
      ),
      badge(run.validity),
    ),
    h("p.muted", run.reason, " · ", ago(run.time)),
  );
}

function silentItems(row) {
  return row.cells
    .filter((cell) => cell.silent)
    .map((cell) =>
      h(
        "li",
        h("p", link("series", cell.series, h("bdi", row.name), ` on ${cell.cluster}`)),
        h("p.muted", "Last run ", ago(cell.last_time)),
      ),
    );
}

function waiverItem(waiver) {
  return h(
    "li",
    h("p", subjectOf(waiver)),
    h("p.muted", "Expires ", ago(waiver.action.expires), " · ", h("bdi", waiver.reason)),
  );
}

function rejectionItem({ file, line, reason, cluster, time }) {
  return h(
    "li",
    h("p", h("bdi", line == null ? file : `${file}:${line}`), cluster && ` from ${cluster}`),
    h("p.muted", reason, " · ", ago(time)),
  );
}

function channelItem({ name, reason, since, refused }) {
  return h(
    "li",
    h("p", h("bdi", name), badge("failing")),
    h(
      "p.muted",
      reason,
      " · first ",
      ago(since),
      refused > 0 && ` · ${count(refused, "refused message")} kept`,
    ),
  );
}

export default {
  async load() {
    const [problems, { runs }, unsound, fleet, waivers, rejected, { channels }] = await Promise.all(
      [
        getAll("problems", { state: ACTIVE }),
        get("runs", { limit: 10 }),
        get("runs", {
          validity: UNSOUND,
          since: new Date(now() - WEEK_MILLIS).toISOString(),
          limit: SHOWN,
          count: true,
        }),
        get("fleet", { health: "silent", limit: SHOWN }),
        getAll("decisions", { expiring: true, grouped: true }),
        get("rejections", { limit: SHOWN, count: true }),
        get("channels"),
      ],
    );
    return {
      problems: problems.sort(mostUrgentFirst),
      runs,
      unsound,
      fleet,
      waivers: waivers.sort((one, other) => one.action.expires.localeCompare(other.action.expires)),
      rejected,
      failing: channels.filter((channel) => channel.failing),
    };
  },

  title: () => "Overview",
  concerns: () => true,

  draw(data) {
    const inProgress = panel("In progress", arrivingList());
    const rejected =
      data.rejected.rejections.length > 0 &&
      panel(
        "Latest rejected records",
        list(data.rejected.rejections.map(rejectionItem), "", { total: data.rejected.total }),
      );
    if (!data.runs.length) return [welcome(), inProgress, rejected];
    return [
      h("h1.unseen", "Overview"),
      tiles(data),
      data.failing.length > 0 &&
        panel("Alerts are not arriving", h("ul.items", data.failing.map(channelItem))),
      h(
        "div.split",
        h(
          "div.stack",
          panelWith(
            "Problems, most urgent first",
            all("problems"),
            problemList(data.problems.slice(0, PROBLEMS_SHOWN), "No problem is open."),
            more(data.problems.length - PROBLEMS_SHOWN, listHref("problems", { state: ACTIVE })),
          ),
          panelWith("The latest runs", all("runs"), runTable(data.runs)),
        ),
        h(
          "div.stack",
          inProgress,
          panelWith(
            "Unsound runs",
            all("runs", { validity: UNSOUND }),
            list(data.unsound.runs.map(unsoundItem), "None in the last 7 days.", {
              total: data.unsound.total,
            }),
          ),
          panelWith(
            "Silent series",
            all("fleet", { health: "silent" }),
            list(data.fleet.rows.flatMap(silentItems), "No series is overdue.", {
              total: sum(data.fleet.clusters, "silent"),
            }),
          ),
          panelWith(
            "Waivers about to expire",
            all("decisions"),
            list(data.waivers.map(waiverItem), "None within 7 days."),
          ),
          rejected,
        ),
      ),
    ];
  },
};
