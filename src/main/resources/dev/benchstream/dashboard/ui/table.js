import { h } from "../core/dom.js";
import { empty } from "./parts.js";

/**
 * A column is `{title, cell(row), kind}`. Its kind is `number`, `text` (may wrap), `short` (may be narrow)
 * or `minor` (dropped on a narrow screen); several are separated by dots.
 */
export function table(columns, rows, whenEmpty) {
  if (!rows.length) return empty(whenEmpty);
  const tag = (name, column) => (column.kind ? `${name}.${column.kind}` : name);
  return h(
    "div.scroll",
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          columns.map((column) => h(tag("th", column), { scope: "col" }, column.title)),
        ),
      ),
      h(
        "tbody",
        rows.map((row) =>
          h(
            "tr",
            columns.map((column) => h(tag("td", column), column.cell(row))),
          ),
        ),
      ),
    ),
  );
}

/** A cursor leads only onward, so the address keeps those of the pages before. */
export function pager(route, next) {
  const trail = [...route.query.getAll("earlier"), ...route.query.getAll("cursor")];
  // Leaving a field to click here may have set a filter, whose first page then comes instead.
  const turn = (click) => {
    if (!route.isCurrent()) click.preventDefault();
    scrollTo(0, 0);
  };
  const page = (title, cursors) =>
    h(
      "a.button",
      {
        href: route.with({ earlier: cursors.slice(0, -1), cursor: cursors.at(-1) }),
        onclick: turn,
      },
      title,
    );
  return (
    (trail.length > 0 || next) &&
    h(
      "nav.pager",
      { "aria-label": "Pages" },
      trail.length > 1 && page("First page", []),
      trail.length > 0 && page("Previous page", trail.slice(0, -1)),
      next && page("Next page", [...trail, next]),
    )
  );
}
