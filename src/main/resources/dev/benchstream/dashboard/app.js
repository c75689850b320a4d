// Starts the page: signs in if the server asks, then follows the address and the event stream.
import { get, onUnauthorized } from "./core/api.js";
import { Page } from "./core/page.js";
import { currentRoute } from "./core/route.js";
import { session } from "./core/session.js";
import { stream } from "./core/stream.js";
import { startTheme } from "./core/theme.js";
import { showConnection } from "./ui/connection.js";
import { notice } from "./ui/parts.js";
import { signInForm } from "./ui/signin.js";
import { viewFor } from "./views/index.js";

const RETRY_MILLIS = 2000;
const main = document.querySelector("main");
const signOut = document.getElementById("sign-out");
const sample = document.getElementById("sample");
let page = null;

function navigate() {
  const route = currentRoute();
  for (const link of document.querySelectorAll("nav a[data-view]")) {
    link.ariaCurrent = link.dataset.view.split(" ").includes(route.name) ? "page" : null;
  }
  document.querySelector("dialog")?.close();
  const samePlace = page?.route.path === route.path;
  page?.close();
  page = new Page(main, viewFor(route), route, samePlace);
}

function stop() {
  stream.stop();
  page?.close();
  page = null;
}

async function start() {
  stop();
  try {
    session.grant = await get("whoami");
  } catch (fault) {
    main.replaceChildren(notice("Cannot reach benchstream", `${fault.message} Trying again.`));
    setTimeout(start, RETRY_MILLIS);
    return;
  }
  signOut.hidden = !session.grant.name;
  signOut.textContent = `Sign out ${session.grant.name ?? ""}`;
  if (session.grant.read) {
    navigate();
    stream.start();
  } else {
    main.replaceChildren(signInForm(start));
    main.querySelector("input").focus();
  }
}

async function lookForSamples() {
  const latest = await get("runs", { limit: 1 }).catch(() => null);
  if (latest) sample.hidden = latest.runs[0]?.labels.sample !== "true";
}

stream.listen((type, data) => {
  if (type === "ready" || type === "reset") lookForSamples();
  if (type === "run" && data.labels.sample === "true") sample.hidden = false;
  page?.notify(type, data);
});
onUnauthorized(() => page && start());
addEventListener("hashchange", () => page && navigate());
addEventListener("decided", () => page?.notify("decision"));
signOut.addEventListener("click", () => {
  session.token = null;
  start();
});
document.getElementById("skip").addEventListener("click", () => main.focus());
startTheme(document.getElementById("theme"), () => page?.draw());
showConnection(document.getElementById("connection"), document.getElementById("stale"));
start();
