// Filters are forms whose only effect is to change the address.
import { h } from "../core/dom.js";
import { currentRoute } from "../core/route.js";

// A closed menu changes with every key, so it counts once the keys pause.
const TYPING_PAUSE_MILLIS = 700;

/** `adjust(changes, name)` may drop parameters that the changed field makes meaningless. */
export function filters(route, fields, adjust = () => {}) {
  let own = route;
  let typed = false;
  let waiting = null;
  const apply = (changed) => {
    clearTimeout(waiting?.timer);
    waiting = null;
    // Going back takes the form away, which counts as leaving its field. And a date changes with
    // every digit of its year.
    if (!own.isCurrent() || !form.checkValidity()) return;
    const values = new FormData(form);
    const changes = Object.fromEntries(
      [...values.keys()].map((name) => [name, values.getAll(name).map((value) => value.trim())]),
    );
    adjust(changes, changed);
    location.hash = route.with(changes);
    own = currentRoute();
  };
  const listeners = {
    onkeydown: ({ key }) => {
      typed = key !== "Enter";
    },
    onpointerdown: () => {
      typed = false;
    },
    onchange: ({ target }) => {
      if (!typed || !target.matches("select")) return apply(target.name);
      clearTimeout(waiting?.timer);
      waiting = { name: target.name, timer: setTimeout(apply, TYPING_PAUSE_MILLIS, target.name) };
    },
    onfocusout: () => waiting && apply(waiting.name),
    onsubmit: (event) => {
      event.preventDefault();
      apply(waiting?.name);
    },
  };
  const form = h("form.filters", listeners, fields, h("button", { hidden: true }));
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
