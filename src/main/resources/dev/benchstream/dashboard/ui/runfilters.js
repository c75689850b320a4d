// The labels and days by which runs are chosen.
import { h } from "../core/dom.js";
import { field, search } from "./filters.js";

// `until` is exclusive, so its day is the one before.
const BOUNDS = [
  { name: "since", title: "From", days: 0 },
  { name: "until", title: "To", days: 1 },
];

function midnight(day, daysLater) {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + daysLater);
  return date;
}

function dayOf(date) {
  return new Date(date - 60_000 * date.getTimezoneOffset()).toISOString().slice(0, 10);
}

/** A bound that is no midnight here, as in a link from another zone, is shown as it is. */
function bound(route, { name, title, days }) {
  const text = route.query.get(name);
  const time = new Date(text);
  if (text && (Number.isNaN(+time) || +midnight(dayOf(time), 0) !== +time))
    return search(title, name, text);
  const value = text && dayOf(midnight(dayOf(time), -days));
  return field(title, h("input", { type: "date", name, value, min: "1970-01-01" }));
}

export function dayFields(route) {
  return BOUNDS.map((each) => bound(route, each));
}

/** A field for each label in the address, and one for another. */
export function labelFields(route) {
  return [...route.query.getAll("label"), ""].map((label, i) =>
    search(i ? "Another label" : "Label or commit", "label", label, "commit=3f9c2ab"),
  );
}

/** Turns what the fields hold into the API's parameters. */
export function asParameters(changes) {
  changes.label = changes.label?.map((text) =>
    text === "" || text.includes("=") ? text : `commit=${text}`,
  );
  for (const { name, days } of BOUNDS) {
    const [text] = changes[name];
    if (/^\d{4}-\d\d-\d\d$/.test(text)) changes[name] = midnight(text, days).toISOString();
  }
}
