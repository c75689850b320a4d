// The small pieces that views are made of.
import { h, joined, present } from "../core/dom.js";
import { dateTime, number, relative, shortUnit, UNKNOWN, words } from "../core/format.js";
import { now } from "../core/live.js";
import { itemHref } from "../core/route.js";
import { session } from "../core/session.js";

// Every state has a word and a sign, so that colour only repeats them.
const TONES = [
  ["bad", "▼", "regression regressed open broken slow failing failed"],
  ["good", "✓", "pass steady resolved valid met well done"],
  ["good", "▲", "improved"],
  ["warn", "!", "invalid incomplete unsound"],
  ["warn", "?", "suspect"],
  ["warn", "○", "silent stale stalled wanted"],
  ["info", "●", "acknowledged live running"],
  ["info", "≈", "waived accepted"],
  ["plain", "×", "excluded revoked cancelled"],
];

export function toneOf(state) {
  const [tone, sign] = TONES.find(([, , states]) => states.split(" ").includes(state)) ?? [
    "plain",
    "·",
  ];
  return { tone, sign };
}

export function badge(state) {
  const { tone, sign } = toneOf(state);
  return h(`span.badge.${tone}`, h("span", { "aria-hidden": "true" }, sign), words(state));
}

export function verdictBadge({ verdict, excluded }) {
  return badge(excluded ? "excluded" : (verdict ?? "judging"));
}

/** "3 h ago", which keeps itself up to date. */
export function ago(time) {
  return time
    ? h("time", { datetime: time, title: dateTime(time) }, relative(time, now()))
    : UNKNOWN;
}

setInterval(() => {
  for (const element of document.querySelectorAll("time")) {
    const text = relative(element.dateTime, now());
    if (element.textContent !== text) element.textContent = text;
  }
}, 1000);

export function link(kind, id, ...content) {
  return h("a", { href: itemHref(kind, id) }, content);
}

/** Leads out of the dashboard if `links`, from the API, has one of this kind and text. */
export function outward(links, kind, text, content = h("bdi", text)) {
  const url = links?.find((each) => each.kind === kind && each.text === text)?.url;
  return /^https?:\/\//i.test(url)
    ? h("a.outward", { href: url, rel: "noreferrer" }, content)
    : content;
}

/** The end of a list that was cut. `href` leads to all of it. */
export function more(howMany, href, { suffix = "" } = {}) {
  const text = `and ${number(howMany)} more${suffix}`;
  return howMany > 0 && h("p.more.muted", href ? h("a", { href }, text) : text);
}

export function heading({ kind, title, badges, details = [], actions }) {
  return h(
    "header.heading",
    h(
      "div",
      kind && h("p.kind", kind),
      h("h1", h("bdi", title), badges),
      h("p.muted", joined(details, " · ")),
    ),
    actions && h("div.actions", actions),
  );
}

export function panel(title, ...content) {
  return panelWith(title, null, content);
}

/** `aside` is a note or a link beside the title. */
export function panelWith(title, aside, ...content) {
  return h("section.panel", h("header", h("h2", title), aside && h("span.muted", aside)), content);
}

export function empty(...text) {
  return h("p.empty", text);
}

export function notice(title, ...paragraphs) {
  return h(
    "section.panel.notice",
    h("h1", title),
    paragraphs.map((each) => h("p", each)),
  );
}

/** Takes `[name, value]` pairs, and leaves out those without a value. */
export function facts(pairs) {
  const known = pairs.filter(([, value]) => present([value]).length);
  return h(
    "dl.facts",
    known.map(([name, value]) => [h("dt", name), h("dd", value)]),
  );
}

export function chips(labels) {
  return Object.entries(labels).map(([key, value]) => h("span.chip", `${key}=`, h("bdi", value)));
}

export function tile({ title, value, unit, note, href, tone }) {
  return h(
    [href ? "a" : "div", "tile", tone].filter(Boolean).join("."),
    { href },
    h("span.muted", title),
    h("strong", number(value), unit && value != null && h("small", shortUnit(unit))),
    note && h("span.muted", note),
  );
}

/** A command that calls this server. The page's own token is not shown. */
export function command(text, scope) {
  const token = session.token && `# Needs a token with the scope ${scope} in BENCHSTREAM_TOKEN\n`;
  return h("pre.command", token, text);
}

export function findings(list) {
  return h(
    "ul.items",
    list.map(({ code, message }) => h("li", h("code", code), h("p", message))),
  );
}
