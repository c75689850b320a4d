// Shows one view at one address, and keeps it fresh.
//
// A view has `load(route)`, which fetches; `draw(data, route)`, which returns its sections;
// `title(data)`; and `concerns(type, event, data)`, which says whether an event calls for a reload.
// `load` also gets what it returned last. A view may have `awaits(window, data, route)`, which says
// the same of a live run's window, and `follows`, the further types of event that call for a reload.
// Its `implied(data)` gives the parameters for what it chose by itself, which then join the address.

import { notice } from "../ui/parts.js";
import { h, present } from "./dom.js";
import { currentRoute } from "./route.js";

const LEAST_PAUSE_MILLIS = 1000;
const RETRY_MILLIS = 3000;
// Silence and expiry come with no event.
const IDLE_MILLIS = 60_000;

// What a decision does shows only once the judge has seen it, which need not make an event.
const LOADS_AFTER_DECISION = 4;
const PAUSE_AFTER_DECISION_MILLIS = 400;

/** What lets the keyboard find its place again after a redraw. */
function focusKey(element) {
  const names = ["name", "href", "aria-label"].map((name) => element.getAttribute(name));
  return names.find(Boolean) ?? element.textContent;
}

// A redraw between press and release would swallow the click.
let released = Promise.resolve();
addEventListener("pointerdown", (press) => {
  if (!press.target.closest("a, button")) return;
  released = new Promise((resolve) => {
    for (const end of ["pointerup", "pointercancel"])
      addEventListener(end, () => setTimeout(resolve), { once: true });
    setTimeout(resolve, RETRY_MILLIS);
  });
});

export class Page {
  #main;
  #view;
  #data;
  #fingerprint;
  #timer;
  #dueAt = Infinity;
  #restsUntil = 0;
  #loading = false;
  #outdated = false;
  #closed = false;
  #fresh = true;
  #followUps = 0;

  /** With `samePlace` only a filter has changed, so the old content stays until the new is there. */
  constructor(main, view, route, samePlace) {
    this.#main = main;
    this.#view = view;
    this.route = route;
    main.ariaBusy = "true";
    if (!samePlace) {
      main.replaceChildren(h("p.loading", { role: "status" }, "Loading…"));
      main.focus({ preventScroll: true });
      scrollTo(0, 0);
    }
    this.#load();
  }

  notify(type, event) {
    const always = type === "ready" || type === "reset" || type === "decision";
    const news = ["run", "verdict", "incident", "problem"].includes(type);
    const followed = this.#view.follows?.includes(type);
    const awaited = type === "window" && this.#view.awaits?.(event, this.#data, this.route);
    if (type === "decision") {
      this.#followUps = LOADS_AFTER_DECISION;
      this.#restsUntil = 0;
    }
    if (
      always ||
      awaited ||
      followed ||
      (news && (!this.#data || this.#view.concerns(type, event, this.#data)))
    ) {
      if (this.#loading) this.#outdated = true;
      else this.#loadIn(Math.max(0, this.#restsUntil - Date.now()));
    }
  }

  close() {
    this.#closed = true;
    clearTimeout(this.#timer);
  }

  draw() {
    if (!this.#data) return;
    document.title = `${this.#view.title(this.#data)} · benchstream`;
    this.#show(present(this.#view.draw(this.#data, this.route)));
  }

  #loadIn(millis) {
    if (this.#closed || Date.now() + millis >= this.#dueAt) return;
    clearTimeout(this.#timer);
    this.#dueAt = Date.now() + millis;
    this.#timer = setTimeout(() => this.#load(), millis);
  }

  // However many events come, one load runs at a time, and a slow one earns a longer pause.
  async #load() {
    const began = Date.now();
    this.#dueAt = Infinity;
    this.#loading = true;
    this.#outdated = this.#followUps-- > 0;
    const outcome = await this.#view.load(this.route, this.#data).then(
      (data) => ({ data }),
      (fault) => ({ fault }),
    );
    await released;
    this.#loading = false;
    if (this.#closed) return;
    const pause =
      this.#followUps >= 0
        ? PAUSE_AFTER_DECISION_MILLIS
        : Math.max(LEAST_PAUSE_MILLIS, 3 * (Date.now() - began));
    const passing = outcome.fault && !(outcome.fault.status >= 400 && outcome.fault.status < 500);
    this.#restsUntil = Date.now() + pause;
    this.#loadIn(this.#outdated ? pause : passing ? RETRY_MILLIS : IDLE_MILLIS);
    this.#main.ariaBusy = null;
    if (outcome.fault) this.#fail(outcome.fault, passing);
    else this.#take(outcome.data);
  }

  #take(data) {
    this.#main.querySelector(":scope > .outdated")?.remove();
    const fingerprint = JSON.stringify(data);
    if (fingerprint === this.#fingerprint) return;
    this.#data = data;
    this.#fingerprint = fingerprint;
    this.#settle(this.#view.implied?.(data));
    try {
      this.draw();
    } catch (fault) {
      reportError(fault);
      this.#fail(fault, false);
    }
  }

  // Or a run that arrives would change what is shown, under a form that names something else.
  #settle(parameters) {
    if (!parameters || !this.route.isCurrent()) return;
    history.replaceState(null, "", this.route.with(parameters));
    this.route = currentRoute();
  }

  #fail(fault, passing) {
    if (this.#data && passing) {
      this.#main.querySelector(":scope > .outdated")?.remove();
      this.#main.prepend(h("p.outdated.fault", `This view could not be updated. ${fault.message}`));
      return;
    }
    this.#data = this.#fingerprint = undefined;
    const filtered = !passing && this.route.query.size > 0;
    this.#main.replaceChildren(
      notice(
        fault.status === 404 ? "Not found" : "This view could not be loaded",
        passing ? `${fault.message} Trying again.` : fault.message,
        filtered
          ? h("a", { href: `#/${this.route.path}` }, "Clear the filters")
          : h("a", { href: "#/" }, "Go to the overview"),
      ),
    );
  }

  #show(sections) {
    const main = this.#main;
    const focused = main.contains(document.activeElement) && document.activeElement;
    const rank = focused && this.#alike(focused).indexOf(focused);
    const old = [...main.children];
    const scrolled = [...main.querySelectorAll(".scroll")].map((each) => each.scrollLeft);
    const unfolded = [...main.querySelectorAll("details")].map((each) => each.open);
    // A form in which someone is typing stays as it is.
    const kept = !this.#fresh && focused && focused.closest("main > form");
    const place = sections.findIndex((section) => section.matches("form"));
    // Charts take their size a moment later; until then the page must not shrink and scroll.
    main.style.minHeight = `${main.offsetHeight}px`;
    if (kept && place >= 0) {
      for (const section of old) if (section !== kept) section.remove();
      kept.before(...sections.slice(0, place));
      kept.after(...sections.slice(place + 1));
    } else {
      main.replaceChildren(...sections);
      if (focused && focused !== main) this.#refocus(focused, rank);
    }
    for (const [i, each] of main.querySelectorAll(".scroll").entries())
      each.scrollLeft = scrolled[i] ?? 0;
    for (const [i, each] of main.querySelectorAll("details").entries())
      each.open = unfolded[i] ?? false;
    requestAnimationFrame(() => (main.style.minHeight = ""));
    this.#fresh = false;
  }

  #alike(element) {
    const all = [...this.#main.querySelectorAll(element.localName)];
    return all.filter((each) => focusKey(each) === focusKey(element));
  }

  #refocus(before, rank) {
    const alike = this.#alike(before);
    const after = alike[rank] ?? alike[0] ?? this.#main;
    after.focus({ preventScroll: true });
    if (after.type === "search") after.setSelectionRange(after.value.length, after.value.length);
  }
}
