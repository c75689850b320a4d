import { h } from "../core/dom.js";
import { session } from "../core/session.js";
import { field } from "./filters.js";

export function signInForm(onToken) {
  const input = h("input", {
    type: "password",
    name: "token",
    required: true,
    autocomplete: "off",
    pattern: "\\s*[!-~]+\\s*",
  });
  const refusal = session.grant.name
    ? "That token lacks the scope read."
    : "That token is not known here.";
  const submit = (event) => {
    event.preventDefault();
    session.token = input.value.trim();
    onToken();
  };
  return h(
    "form.panel.notice.stack",
    { onsubmit: submit },
    h("h1", "Sign in"),
    h(
      "p.muted",
      "This server needs a token with the scope ",
      h("code", "read"),
      ". It is kept until you close this tab.",
    ),
    field("Token", input),
    session.token && h("p.fault", { role: "alert" }, refusal),
    h("button.primary", "Sign in"),
  );
}
