// The only way that elements are made. Strings become text nodes, so data is never markup.

/** `h("a.quiet", {href}, "text")`. The attributes may be left out; `onclick` and the like listen. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false)
      element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

/** Flattened, and without the blanks that `condition && child` leaves. */
export function present(children) {
  return children
    .flat(Infinity)
    .filter((child) => child != null && child !== false && child !== "");
}

export function joined(items, separator) {
  return present(items).flatMap((item, i) => (i ? [separator, item] : [item]));
}

class Mount extends HTMLElement {
  connectedCallback() {
    this.tearDown = this.setUp(this);
  }

  disconnectedCallback() {
    this.tearDown();
  }
}
customElements.define("bs-mount", Mount);

/** An element that calls `setUp` on entering the page, and what that returned on leaving it. */
export function mount(setUp) {
  return Object.assign(h("bs-mount"), { setUp });
}
