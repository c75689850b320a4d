// A series' siblings, and the choice of those that its charts also draw.
import { MOST_OVERLAID } from "../chart/overlay.js";
import { h } from "../core/dom.js";
import { empty, link } from "./parts.js";

const NEAREST = 20;

/** The ids in the address. */
export function overlaid(route) {
  return [...new Set(route.query.getAll("with"))]
    .filter((id) => id && id !== route.id)
    .slice(0, MOST_OVERLAID);
}

function fieldsOf({ identity, cluster, branch, tool }) {
  return { ...identity, cluster, branch, tool };
}

/** What tells each of some series from the others, such as "concurrency 64". */
export function distinctions(all) {
  const fields = all.map(fieldsOf);
  const names = [...new Set(fields.flatMap(Object.keys))].filter(
    (name) => new Set(fields.map((each) => each[name] ?? null)).size > 1,
  );
  return fields.map((each) => names.map((name) => `${name} ${each[name] ?? "not set"}`).join(", "));
}

export function siblingList(series, route) {
  if (!series.siblings.length) return empty("This model has no other series.");
  const chosen = overlaid(route);
  const item = ({ series: other }) => {
    const [name] = distinctions([other, series]);
    const drawn = chosen.includes(other.id);
    const toggle = () => {
      location.hash = route.with({
        with: drawn ? chosen.filter((id) => id !== other.id) : [...chosen, other.id],
      });
    };
    const box = h("input", {
      type: "checkbox",
      "aria-label": `Overlay ${name}`,
      checked: drawn,
      disabled: !drawn && chosen.length === MOST_OVERLAID,
      onchange: toggle,
    });
    return h("li", box, link("series", other.id, h("bdi", name)));
  };
  const isNear = ({ series: other }, i) => i < NEAREST || chosen.includes(other.id);
  const near = series.siblings.filter(isNear);
  const far = series.siblings.filter((each) => !near.includes(each));
  return [
    h("ul.links.siblings", near.map(item)),
    far.length > 0 &&
      h(
        "details",
        h("summary.more.muted", `${far.length} more`),
        h("ul.links.siblings", far.map(item)),
      ),
  ];
}
