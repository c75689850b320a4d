// Whose a problem is: its teams, its assignee and its ticket.

import { h, joined } from "../core/dom.js";
import { queryString } from "../core/route.js";
import { decisionButton } from "./decide.js";
import { field, narrowing, search } from "./filters.js";
import { outward } from "./parts.js";

// The address drops what is blank, which is how the API asks for those without a value.
const NONE = "-";
const FILTERS = ["team", "assignee", "ticket"];

/** An address is shown by its end, such as `engine#12`. */
export function ticketLink(links, ticket) {
  const issue = /^https?:\/\/.*\/([^/]+)\/issues\/(\d+)$/.exec(ticket);
  return outward(links, "ticket", ticket, h("bdi", issue ? `${issue[1]}#${issue[2]}` : ticket));
}

/** Phrases for a line of details. */
export function ownership({ teams, assignee, ticket, links }) {
  return [
    teams.length > 0 &&
      h(
        "span",
        teams.length > 1 ? "Teams " : "Team ",
        joined(
          teams.map((team) => h("bdi", team)),
          ", ",
        ),
      ),
    assignee && h("span", "Assigned to ", h("bdi", assignee)),
    ticket && h("span", "Ticket ", ticketLink(links, ticket)),
  ].filter(Boolean);
}

export function ownerFilters(route, { teams, assignees }) {
  return [
    teams.length > 0 && narrowing(route, "Team", "team", [[NONE, "No team"], ...teams]),
    narrowing(route, "Assignee", "assignee", [[NONE, "Nobody"], ...assignees]),
    search("Ticket", "ticket", route.query.get("ticket"), "name or number"),
  ];
}

/** The query string of `query`, which is not empty, with the address's filters of owners. */
export function withOwners(route, query) {
  const blank = FILTERS.filter((name) => route.query.get(name) === NONE);
  const named = route.pick(...FILTERS.filter((name) => !blank.includes(name)));
  return queryString({ ...query, ...named }) + blank.map((name) => `&${name}=`).join("");
}

export function assignButton(problem, assignees) {
  const input = (title, name, more) =>
    field(title, h("input", { name, value: problem[name] ?? "", maxlength: 2000, ...more }));
  return decisionButton(
    "assign",
    { problem: problem.id },
    {
      subject: problem.scope,
      fields: () => [
        input("Assignee", "assignee", { list: "assignees" }),
        h(
          "datalist",
          { id: "assignees" },
          assignees.map((value) => h("option", { value })),
        ),
        input("Ticket", "ticket", { placeholder: "PERF-123, or an address" }),
      ],
      // Only what was changed, so that a ticket which arrives meanwhile is not cleared.
      shape: (request) => {
        const same = ["assignee", "ticket"].filter(
          (name) => request[name] === (problem[name] ?? ""),
        );
        if (same.length === 2) throw new Error("Change the assignee or the ticket.");
        return Object.fromEntries(Object.entries(request).filter(([name]) => !same.includes(name)));
      },
    },
  );
}
