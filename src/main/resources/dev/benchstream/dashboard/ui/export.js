// Buttons that save or copy one of the API's documents. A plain link could not carry the token.
import { request } from "../core/api.js";
import { h } from "../core/dom.js";

function button(title, act) {
  const press = async ({ target }) => {
    target.disabled = true;
    target.textContent = await act().catch((fault) => `${title} failed: ${fault.message}`);
    target.disabled = false;
  };
  return h("button", { type: "button", "aria-live": "polite", onclick: press }, title);
}

/** `pathOf()` is asked when the button is pressed. */
export function downloadButton(title, name, pathOf) {
  return button(title, async () => {
    const href = URL.createObjectURL(await (await request(pathOf(), { signal: null })).blob());
    h("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
    return title;
  });
}

/** Browsers have a clipboard only for HTTPS and loopback. */
export function copyButton(title, pathOf) {
  return (
    navigator.clipboard &&
    button(title, async () => {
      await navigator.clipboard.writeText(await (await request(pathOf())).text());
      return `${title} ✓`;
    })
  );
}
