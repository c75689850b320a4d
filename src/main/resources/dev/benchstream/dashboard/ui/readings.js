// What one run keeps for clues and slices to be read from.
import { amount, figureTitle, number, UNKNOWN } from "../core/format.js";
import { panel, panelWith } from "./parts.js";
import { table } from "./table.js";

export function telemetryPanel(telemetry) {
  const shown = (name, stat) => {
    const { unit, [stat]: value } = telemetry[name];
    if (value == null) return UNKNOWN;
    if (unit === "count") return number(value);
    return unit === "ratio" ? amount(100 * value, "%") : amount(value, unit);
  };
  return panel(
    "Telemetry",
    table(
      [
        {
          title: "Figure",
          kind: "text",
          cell: figureTitle,
        },
        { title: "Mean or total", kind: "number", cell: (name) => shown(name, "avg") },
        { title: "Highest", kind: "number", cell: (name) => shown(name, "max") },
      ],
      Object.keys(telemetry),
    ),
  );
}

function sliceName({ by, over, up_to: upTo }) {
  const span =
    upTo == null
      ? `over ${number(over)}`
      : upTo === over + 1
        ? upTo
        : `${number(over + 1)} to ${number(upTo)}`;
  return by === "turn" ? `Turn ${span}` : `Input tokens ${span}`;
}

export function slicePanel(slices) {
  const column = (metric) => ({
    title: figureTitle(metric),
    kind: "number",
    cell: ([, own]) => amount(own.find((each) => each.metric === metric)?.geometric_mean, "ms"),
  });
  return panelWith(
    "By input length and turn",
    "Geometric means",
    table(
      [
        { title: "Slice", kind: "text", cell: ([name]) => name },
        { title: "Requests", kind: "number", cell: ([, own]) => number(own[0].count) },
        ...[...new Set(slices.map((each) => each.metric))].map(column),
      ],
      [...Map.groupBy(slices, sliceName)],
    ),
  );
}
