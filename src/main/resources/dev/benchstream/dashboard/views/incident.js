// One regression: what got worse, what changed, and what to do about it.
import { distributions } from "../chart/distribution.js";
import { find, getOne } from "../core/api.js";
import { h } from "../core/dom.js";
import { sentence, words } from "../core/format.js";
import { itemHref } from "../core/route.js";
import { decisionButton, seen, waiverFields } from "../ui/decide.js";
import { decisionList } from "../ui/decisions.js";
import { onsetChart, rangeFacts, runAt, surroundings, symptoms } from "../ui/leads.js";
import { comparisonTable, incidentBadges, incidentList } from "../ui/lists.js";
import { ago, facts, heading, more, panel } from "../ui/parts.js";
import { table } from "../ui/table.js";

const MOST_RELATED = 10;
const SHAPES = {
  prefill: "First tokens got slower, which points to prefill or queueing.",
  decode: "The time between tokens grew, which points to decoding.",
  tail: "The slowest requests got slower, while the typical one held.",
  errors: "More requests fail than the error budget allows.",
  overall: "No single phase stands out.",
};

function actions(incident) {
  const target = { incident: incident.id, ...seen(incident.losses) };
  const subject = `${incident.series_name} on ${incident.cluster}`;
  const active = incident.state === "open" || incident.state === "acknowledged";
  return [
    incident.state === "open" && decisionButton("acknowledge", target, { subject, primary: true }),
    active && decisionButton("accept", target, { subject }),
    active &&
      decisionButton("waive", target, {
        subject,
        fields: () => waiverFields(incident.severity_percent),
      }),
    active &&
      decisionButton(
        "exclude",
        { run: incident.first_bad.run },
        { subject, title: "Exclude first bad run" },
      ),
    incident.problems.map((id, nth) =>
      h("a.button", { href: itemHref("problems", id) }, nth ? "Later problem" : "Its problem"),
    ),
    h("a.button", { href: itemHref("series", incident.series) }, "Series"),
  ];
}

function explanation(incident) {
  return panel(
    "What happened",
    h("p.lead", sentence(incident.summary)),
    h("p.body.muted", SHAPES[incident.shape]),
    facts([
      ...rangeFacts(incident),
      ["Confirmed", runAt(incident.links, incident.confirmed_by)],
      ["Good again", runAt(incident.links, incident.closed_by)],
    ]),
  );
}

function supersession({ first_bad: onset, decisions }, others) {
  const exclusion = decisions.find(
    ({ action, revoked }) => action.kind === "exclude" && action.run === onset.run && !revoked,
  );
  return panel(
    "Why it is superseded",
    h(
      "p.body",
      "The series was judged again after ",
      exclusion
        ? [
            h("bdi", exclusion.author),
            " excluded the first bad run (",
            h("bdi", exclusion.reason),
            ")",
          ]
        : "a late run, a decision or a new policy",
      ", and no loss begins there any more.",
    ),
    incidentList(others, "No other incident has taken its place."),
  );
}

/** The series' incidents that last into this one's time. */
async function successors(incident) {
  if (incident.state !== "superseded") return [];
  const { incidents } = await getOne("series", incident.series);
  const onset = Date.parse(incident.first_bad.time);
  return incidents.filter(
    (other) => other.state !== "superseded" && !(Date.parse(other.closed_by?.time) < onset),
  );
}

function differences(changes) {
  const value = (text) => (text == null ? h("span.muted", "not set") : h("code", text));
  return table(
    [
      { title: "Label or setting", kind: "text", cell: (each) => each.field },
      { title: "Last good run", kind: "text", cell: (each) => value(each.before) },
      { title: "First bad run", kind: "text", cell: (each) => value(each.after) },
    ],
    changes,
    "No label differs. Publish with labels such as commit, image and driver to see what changed.",
  );
}

function course(events) {
  const title = ({ type, state }) =>
    type === "updated" ? `Updated (${state})` : words(type === "resolved" ? state : type);
  const item = (event) =>
    h(
      "li",
      h("p", h("strong", title(event)), " ", h("span.muted", ago(event.time))),
      h("p.muted", event.summary),
    );
  return [
    h("ul.items", events.slice(-MOST_RELATED).reverse().map(item)),
    more(events.length - MOST_RELATED),
  ];
}

export default {
  async load(route) {
    const incident = await getOne("incidents", route.id);
    const [before, after, points, others] = await Promise.all([
      incident.last_good && find("runs", incident.last_good.run),
      find("runs", incident.first_bad.run),
      surroundings(incident),
      successors(incident),
    ]);
    return { incident, before, after, points, others };
  },

  title: ({ incident }) => `Incident: ${incident.series_name}`,
  concerns: (type, event, { incident }) => type === "incident" || event.series === incident.series,

  draw({ incident, before, after, points, others }) {
    const worst = incident.comparisons[0];
    const sides = [
      { run: before, text: "Last good", colour: "accent", dash: [6, 3] },
      { run: after, text: "First bad", colour: "bad" },
    ];

    return [
      heading({
        kind: "Incident",
        title: `${incident.series_name} on ${incident.cluster}`,
        badges: incidentBadges(incident),
        details: [
          h("span", "Began ", ago(incident.first_bad.time)),
          incident.fields.tool,
          incident.fields.branch && `branch ${incident.fields.branch}`,
        ],
        actions: actions(incident),
      }),
      incident.state === "superseded" && supersession(incident, others),
      h(
        "div.grid.halves",
        h(
          "div.stack.filled",
          explanation(incident),
          panel("What changed", differences(incident.changes)),
        ),
        onsetChart(worst?.metric, points, incident),
      ),
      h("div.grid.halves", symptoms(incident)),
      distributions(sides.filter((side) => side.run)),
      h(
        "div.grid.halves.ragged",
        h(
          "div.stack",
          panel(
            "Against the last good level",
            comparisonTable(incident.comparisons, "No figure was compared."),
          ),
          panel("Course", course(incident.events)),
          panel(
            "Decisions about this series",
            decisionList(incident.decisions, "Nothing has been decided."),
          ),
        ),
        panel(
          "Moved with it",
          incidentList(
            incident.moved_with.slice(0, MOST_RELATED),
            "No other series regressed at the same point.",
          ),
          more(
            incident.moved_with.length - MOST_RELATED,
            incident.problems[0] && itemHref("problems", incident.problems[0]),
          ),
        ),
      ),
    ];
  },
};
