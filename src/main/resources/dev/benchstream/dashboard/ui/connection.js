// Says whether what is on the page is current.
import { h } from "../core/dom.js";
import { stream } from "../core/stream.js";
import { ago, badge } from "./parts.js";

export function showConnection(status, banner) {
  stream.listen((type) => {
    if (type === "ready" || type === "reset" || type === "stopped") {
      status.replaceChildren(type === "stopped" ? "" : badge("live"));
      banner.hidden = true;
    } else if (type === "lost" && banner.hidden) {
      status.replaceChildren(badge("stale"));
      const since = stream.heardAt && [
        "; the server was last heard from ",
        ago(new Date(stream.heardAt).toISOString()),
      ];
      banner.replaceChildren(
        h("span", h("strong", "Reconnecting."), " What you see may be out of date", since, "."),
      );
      banner.hidden = false;
    }
  });
}
