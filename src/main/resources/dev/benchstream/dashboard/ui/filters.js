// Filters are forms whose only effect is to change the address.
import { h } from "../core/dom.js";

/** `adjust(changes, name)` may drop parameters that the changed field makes meaningless. */
export function filters(route, fields, adjust = () => {}) {
  const apply = (event) => {
    event.preventDefault();
    // A date changes with every digit of its year.
    if (!form.checkValidity()) return;
    const values = new FormData(form);
    const changes = Object.fromEntries(
      [...values.keys()].map((name) => [name, values.getAll(name).map((value) => value.trim())]),
    );
    adjust(changes, event.target.name);
    location.hash = route.with(changes);
  };
  const form = h(
    "form.filters",
    { onchange: apply, onsubmit: apply },
    fields,
    h("button", { hidden: true }),
  );
  return form;
}

export function field(title, control) {
  return h("label.field", h("span", title), control);
}

/** An option is a value, or `[value, text]`. */
export function choice(title, name, chosen, options) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  // The address may hold a value that is not on offer; showing another would be a lie.
  if (chosen && !pairs.some(([value]) => value === chosen)) pairs.push([chosen, chosen]);
  return field(
    title,
    h(
      "select",
      { name },
      pairs.map(([value, text]) =>
        h("option", { value, selected: value === (chosen ?? "") }, text),
      ),
    ),
  );
}

/** A choice among `options` and "All", which is preset from the address. */
export function narrowing(route, title, name, options) {
  return choice(title, name, route.query.get(name), [["", "All"], ...options]);
}

export function search(title, name, value, placeholder) {
  return field(
    title,
    h("input", { type: "search", name, value, placeholder, spellcheck: "false" }),
  );
}

export function modelAndCluster(route, { models, clusters }) {
  return [
    narrowing(route, "Model", "model", models),
    narrowing(
      route,
      "Cluster",
      "cluster",
      clusters.map((cluster) => cluster.name),
    ),
  ];
}
