// What broke, where, and since when.
import { get, getAll } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, load } from "../core/format.js";
import { now } from "../core/live.js";
import { listHref } from "../core/route.js";
import { arrivingList } from "../ui/arriving.js";
import { incidentList, isExpired, runTable, subjectOf } from "../ui/lists.js";
import { ago, badge, empty, link, panel, panelWith, tile } from "../ui/parts.js";
import { withSubjects } from "../ui/subjects.js";

const SHOWN = 5;
const WEEK_MILLIS = 7 * 86_400_000;
const ACTIVE = "open,acknowledged";
const UNSOUND = "invalid,incomplete";

const sum = (clusters, name) => clusters.reduce((total, cluster) => total + cluster[name], 0);
const all = (name, query) => h("a", { href: listHref(name, query) }, "See all");
const list = (items, whenEmpty) =>
  items.length ? h("ul.items", items.slice(0, SHOWN)) : empty(whenEmpty);

function worstFirst(one, other) {
  return (
    Boolean(one.waiver) - Boolean(other.waiver) || other.severity_percent - one.severity_percent
  );
}

function welcome() {
  return h(
    "section.panel.notice",
    h("h1", "No runs yet"),
    h(
      "p",
      "Publish the results of aiperf, genai-perf or another supported tool, and they appear here at once:",
    ),
    h(
      "pre",
      `benchstream publish artifacts/ --cluster my-cluster \\\n  --server ${location.origin}${location.pathname.replace(/\/$/, "")}`,
    ),
    h("p.muted", "To look around first, ", h("code", "benchstream demo"), " serves sample data."),
  );
}

function tiles({ incidents, fleet, waivers }) {
  const open = incidents.filter((incident) => !incident.waiver).length;
  const waived = incidents.length - open;
  const silent = sum(fleet.clusters, "silent");
  return h(
    "div.tiles",
    tile({
      title: "Open incidents",
      value: open,
      note: waived ? `and ${waived} waived` : "none waived",
      tone: open && "bad",
      href: listHref("incidents", { state: ACTIVE }),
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

export default {
  async load() {
    const [incidents, { runs }, unsound, fleet, decisions, { rejections }] = await Promise.all([
      getAll("incidents", { state: ACTIVE }),
      get("runs", { limit: 10 }),
      get("runs", {
        validity: UNSOUND,
        since: new Date(now() - WEEK_MILLIS).toISOString(),
        limit: SHOWN,
      }),
      get("fleet", { health: "silent", limit: SHOWN }),
      getAll("decisions"),
      get("rejections", { limit: SHOWN }),
    ]);
    const waivers = decisions
      .filter(
        (each) =>
          !each.revoked &&
          !isExpired(each) &&
          Date.parse(each.action.expires) < now() + WEEK_MILLIS,
      )
      .sort((one, other) => one.action.expires.localeCompare(other.action.expires));
    return {
      incidents: incidents.sort(worstFirst),
      runs,
      unsound: unsound.runs,
      fleet,
      waivers: await withSubjects(waivers),
      rejections,
    };
  },

  title: () => "Overview",
  concerns: () => true,

  draw(data) {
    const inProgress = panel("In progress", arrivingList());
    const rejected =
      data.rejections.length > 0 &&
      panel("Latest rejected records", list(data.rejections.map(rejectionItem)));
    if (!data.runs.length) return [welcome(), inProgress, rejected];
    return [
      h("h1.unseen", "Overview"),
      tiles(data),
      h(
        "div.split",
        h(
          "div.stack",
          panelWith(
            "Open incidents, worst first",
            all("incidents", { state: ACTIVE }),
            incidentList(data.incidents.slice(0, 2 * SHOWN), "No incident is open."),
          ),
          panelWith("Recent runs", all("runs"), runTable(data.runs)),
        ),
        h(
          "div.stack",
          inProgress,
          panelWith(
            "Unsound runs",
            all("runs", { validity: UNSOUND }),
            list(data.unsound.map(unsoundItem), "None in the last 7 days."),
          ),
          panelWith(
            "Silent series",
            all("fleet", { health: "silent" }),
            list(data.fleet.rows.flatMap(silentItems), "No series is overdue."),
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
