// The runs that are arriving, and the server's clock, as the stream tells of them.
import { stream } from "./stream.js";

const windows = new Map();
let skewMillis = 0;

stream.listen((type, data) => {
  if (type === "ready" || type === "reset") {
    // Each connection begins with the latest window of every run.
    windows.clear();
    skewMillis = Date.parse(data.time) - Date.now();
  } else if (type === "window") {
    if (data.last) windows.delete(data.run);
    else windows.set(data.run, data);
  }
});

export function arriving() {
  return [...windows.values()];
}

/** Ages are reckoned by the server's clock, since the viewer's may be wrong. */
export function now() {
  return Date.now() + skewMillis;
}
