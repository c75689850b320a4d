// Shows one view at one address, and keeps it fresh.
//
// A view has `load(route)`, which fetches; `draw(data, route)`, which returns its sections;
// `title(data)`; and `concerns(type, event, data)`, which says whether an event calls for a reload.
import { h, present } from "./dom.js";
import { notice } from "../ui/parts.js";

const LEAST_PAUSE_MILLIS = 1000;
const RETRY_MILLIS = 3000;
// Silence, expiry and others' decisions come with no event.
const IDLE_MILLIS = 60_000;

/** What lets the keyboard find its place again after a redraw. */
function focusKey(element) {
  return element.getAttribute("name") ?? element.getAttribute("href") ?? element.textContent;
}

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
    const always = type === "ready" || type === "reset" || type === "decided";
    const news = type === "run" || type === "verdict" || type === "incident";
    if (always || (news && (!this.#data || this.#view.concerns(type, event, this.#data)))) {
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
    this.#outdated = false;
    const outcome = await this.#view.load(this.route).then(
      (data) => ({ data }),
      (fault) => ({ fault }),
    );
    this.#loading = false;
    if (this.#closed) return;
    const pause = Math.max(LEAST_PAUSE_MILLIS, 3 * (Date.now() - began));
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
    try {
      this.draw();
    } catch (fault) {
      reportError(fault);
      this.#fail(fault, false);
    }
  }

  #fail(fault, passing) {
    if (this.#data && passing) {
      this.#main.querySelector(":scope > .outdated")?.remove();
      this.#main.prepend(
        h("p.outdated.problem", `This view could not be updated. ${fault.message}`),
      );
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
    const old = [...main.children];
    const scrolled = [...main.querySelectorAll(".scroll")].map((each) => each.scrollLeft);
    // A form in which someone is typing stays as it is.
    const kept = !this.#fresh && focused && focused.closest("main > form");
    const place = sections.findIndex((section) => section.matches("form"));
    // Charts take their size a moment later; until then the page must not shrink and scroll.
    main.style.minHeight = `${main.offsetHeight}px`;
    if (kept && place >= 0) {
      old.filter((section) => section !== kept).forEach((section) => section.remove());
      kept.before(...sections.slice(0, place));
      kept.after(...sections.slice(place + 1));
    } else {
      main.replaceChildren(...sections);
      if (focused && focused !== main) this.#refocus(focused);
    }
    main.querySelectorAll(".scroll").forEach((each, i) => (each.scrollLeft = scrolled[i] ?? 0));
    requestAnimationFrame(() => (main.style.minHeight = ""));
    this.#fresh = false;
  }

  #refocus(before) {
    const alike = [...this.#main.querySelectorAll(before.localName)];
    const after = alike.find((each) => focusKey(each) === focusKey(before)) ?? this.#main;
    after.focus({ preventScroll: true });
    if (after.type === "search") after.setSelectionRange(after.value.length, after.value.length);
  }
}
