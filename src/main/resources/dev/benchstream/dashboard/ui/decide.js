// Buttons that record a decision, each through a dialog that asks why.
import { post } from "../core/api.js";
import { h, present } from "../core/dom.js";
import { sentence } from "../core/format.js";
import { session } from "../core/session.js";
import { field } from "./filters.js";
import { planOf } from "./plan.js";

// More would not fit a request.
const MOST_NAMED = 2000;
const TYPING_PAUSE_MILLIS = 250;
const KINDS = {
  acknowledge: ["Acknowledge", "Tells others that someone is looking into it. It stays active."],
  assign: ["Assign", "Says who works on it, and where. It stays as it is otherwise."],
  accept: ["Accept", "Lowers the bar by this loss, and closes it. Any other loss stays open."],
  waive: [
    "Waive",
    "Tolerates this loss while it lasts, up to a bound and for a time. Errors are never waived.",
  ],
  exclude: [
    "Exclude",
    "An excluded run stays visible but enters no baseline and no incident. Its series is judged again.",
  ],
  withdraw: ["Withdraw", "The runs leave every list and baseline, until the decision is revoked."],
  relabel: [
    "Relabel",
    "The runs are judged again, in the series that their new cluster and labels put them in.",
  ],
  pin: ["Pin", "Also holds the series against the pinned runs, which catches slow drift."],
  retire: [
    "Retire",
    "A series is no longer expected to report, so its silence is not flagged. A node has left its pool, so its problem ends.",
  ],
  merge: ["Merge", "The other problem takes this one's series over, and keeps its id."],
  split: ["Split", "The chosen series become a problem of their own."],
  revoke: ["Revoke", "Takes the decision back. Both stay on record."],
  rerun: ["Run it again", "A worker runs the latest commit on up to three of the worst series."],
  bisect: ["Search", "A worker searches the range for the commit, in up to 30 runs."],
  cancel: ["End it", "The job ends, with the run that it has in hand, and is not wanted again."],
};

// These are about jobs. They are no decisions, so they need no reason.
const JOB_ROUTES = {
  rerun: () => "jobs",
  bisect: () => "jobs",
  cancel: ({ id }) => `jobs/${id}/cancel`,
};

function input(title, name, attributes) {
  return field(title, h("input", { name, required: true, maxlength: 2000, ...attributes }));
}

/** Keeps a decision to the losses on the screen, whatever arrives while its dialog is open. */
export function seen(losses) {
  const active = losses.filter(({ state }) => state === "open" || state === "acknowledged");
  return active.length > MOST_NAMED ? {} : { losses: active.map(({ id }) => id) };
}

export function waiverFields(lossPercent) {
  return [
    input("Bound (%): at first, a quarter over the largest loss below", "bound_percent", {
      type: "number",
      min: 0.1,
      max: 1000,
      step: "any",
      value: Math.ceil(lossPercent * 1.25),
    }),
    input("Ticket", "ticket", { placeholder: "PERF-123" }),
    input("Expires, as a duration or a date", "expires", { value: "7d" }),
  ];
}

/** A waiver is saved even if it leaves some of the loss uncovered. */
function warn(dialog, warnings) {
  dialog.replaceChildren(
    h(
      "form.stack",
      { method: "dialog" },
      h("h1", "Saved, but it does not cover everything"),
      h(
        "ul.choices",
        warnings.map((each) => h("li", `${sentence(each)}.`)),
      ),
      h("div.actions", h("button.primary", "Close")),
    ),
  );
  dialog.querySelector("button").focus();
}

async function plan(requestOf) {
  try {
    const request = requestOf();
    if (["merge", "split"].includes(request.kind) && !request.into && !request.incidents)
      return h("p.muted", "Nothing is chosen yet.");
    // A waiver's ticket may be typed last, and changes nothing of its reach.
    return planOf(request, await post("decisions/plan", { ...request, ticket: "?" }));
  } catch (fault) {
    return h("p.muted", fault.message);
  }
}

function ask(kind, target, { title, subject, shape = (request) => request, onward }, extraFields) {
  const fault = h("p.fault", { role: "alert", hidden: true });
  const confirm = h("button.primary", KINDS[kind][0]);
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  // Sent again after a lost answer, it is recorded once.
  const key = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
  const requestOf = () => {
    const form = new FormData(dialog.firstChild);
    const values = Object.fromEntries(form);
    if (values.incidents) values.incidents = form.getAll("incidents");
    if (values.bound_percent) values.bound_percent = Number(values.bound_percent);
    return shape({ kind, ...target, ...values });
  };
  const about = h("p", h("bdi", subject));
  const foresight = h("div.plan", { role: "status" });
  let asked = 0;
  let timer = null;
  const foresee = async () => {
    const turn = ++asked;
    const content = await plan(requestOf);
    if (turn !== asked) return;
    foresight.replaceChildren(...present([content]));
    confirm.disabled = cancel.disabled;
  };
  const edited = ({ target: { name, value } }) => {
    if (name === "reason" || name === "author") return;
    // Nobody is to withdraw a cluster under the name, or the count, of one run.
    if (name === "scope") {
      about.hidden = value !== "";
      confirm.disabled = true;
      asked++;
    }
    clearTimeout(timer);
    timer = setTimeout(foresee, TYPING_PAUSE_MILLIS);
  };
  const foreseen = !JOB_ROUTES[kind] && kind !== "assign";
  const submit = async (event) => {
    event.preventDefault();
    // What has been sent cannot be taken back, so nothing may offer to.
    confirm.disabled = cancel.disabled = true;
    try {
      const request = requestOf();
      const { warnings = [] } = await post(JOB_ROUTES[kind]?.(target) ?? "decisions", request, key);
      if (request.author) session.author = request.author;
      if (warnings.length) warn(dialog, warnings);
      else dialog.close();
      if (onward) location.hash = onward;
      dispatchEvent(new Event("decided"));
    } catch (error) {
      fault.textContent = error.message;
      fault.hidden = confirm.disabled = cancel.disabled = false;
    }
  };
  const dialog = h(
    "dialog.panel",
    {
      "aria-label": title,
      onclose: () => dialog.remove(),
      oncancel: (event) => cancel.isConnected && cancel.disabled && event.preventDefault(),
    },
    h(
      "form.stack",
      { onsubmit: submit, ...(foreseen && { oninput: edited }) },
      h("h1", title),
      about,
      h("p.muted", KINDS[kind][1]),
      !JOB_ROUTES[kind] && input("Reason", "reason"),
      extraFields,
      foreseen && foresight,
      input(session.grant.name ? "Your name (optional)" : "Your name", "author", {
        value: session.author,
        required: !session.grant.name,
      }),
      fault,
      h("div.actions", confirm, cancel),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  if (foreseen) foresee();
}

/**
 * `target` is the part of the request that says what the decision is about; `subject` names it.
 * `shape(request)` may rework what the `fields` hold, and `onward` is an address to go to after.
 */
export function decisionButton(
  kind,
  target,
  { subject, title = KINDS[kind][0], fields = () => [], primary, shape, onward } = {},
) {
  const allowed = session.grant.decide;
  return h(
    primary ? "button.primary" : "button",
    {
      type: "button",
      disabled: !allowed,
      title: allowed ? KINDS[kind][1] : "Your token lacks the scope decide.",
      onclick: () => ask(kind, target, { title, subject, shape, onward }, fields()),
    },
    title,
  );
}
