// Which view answers which address. A new view is one file and one line here.
import { ApiError } from "../core/api.js";
import compare from "./compare.js";
import decisions from "./decisions.js";
import fleet from "./fleet.js";
import incident from "./incident.js";
import incidents from "./incidents.js";
import jobs from "./jobs.js";
import nodes from "./nodes.js";
import overview from "./overview.js";
import problem from "./problem.js";
import problems from "./problems.js";
import run from "./run.js";
import runs from "./runs.js";
import series from "./series.js";
import sweep from "./sweep.js";

const VIEWS = new Map([
  ["", overview],
  ["problems", problems],
  ["problems/id", problem],
  ["fleet", fleet],
  ["nodes", nodes],
  ["jobs", jobs],
  ["series/id", series],
  ["incidents", incidents],
  ["incidents/id", incident],
  ["runs", runs],
  ["runs/id", run],
  ["sweep", sweep],
  ["compare", compare],
  ["decisions", decisions],
]);

const missing = {
  load: () => Promise.reject(new ApiError(404, "There is no view at this address.")),
};

export function viewFor({ name, id }) {
  return VIEWS.get(id ? `${name}/id` : name) ?? missing;
}
