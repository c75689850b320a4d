import { h } from "../core/dom.js";
import { currentRoute } from "../core/route.js";
import { empty } from "./parts.js";

/**
 * A column is `{title, cell(row), kind}`. Its kind is `number`, `text` (may wrap),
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

export function pager(route, next) {
  const later = route.query.has("cursor");
  // Leaving a field to click here may have set a filter, whose first page then comes instead.
  const turn = (click) => {
    if (currentRoute().with({}) !== route.with({})) click.preventDefault();
    scrollTo(0, 0);
  };
  return (
    (later || next) &&
    h(
      "nav.pager",
      { "aria-label": "Pages" },
      later && h("a.button", { href: route.with({}) }, "First page"),
      next && h("a.button", { href: route.with({ cursor: next }), onclick: turn }, "Next page"),
    )
  );
}
