// How series and runs are named to people: by workload and cluster.
import { load } from "../core/format.js";

export function seriesTitle({ name, cluster }) {
  return `${name} on ${cluster}`;
}

export function runTitle(run) {
  return `${run.model ?? "Unknown model"}, ${load(run)} on ${run.cluster}`;
}
