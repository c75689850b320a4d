// Tokens/s/user against tokens/s/GPU. A line joins each curve's frontier.
import { h } from "../core/dom.js";
import { amount, load, number } from "../core/format.js";
import { itemHref } from "../core/route.js";
import { empty } from "../ui/parts.js";
import { chart, legend, nearestOf } from "./chart.js";

const COLOURS = ["accent", "orange", "violet", "good", "bad"];
const SIGNS = ["●", "■", "▲", "◆"];

export const DIVISORS = {
  gpu: { unit: "tokens/s/GPU", of: (point) => point.tokens_per_gpu },
  decode_gpu: { unit: "tokens/s/decode GPU", of: (point) => point.tokens_per_decode_gpu },
};

/** Of points that nearly coincide, only the rightmost gets a caption. */
function isCrowded(spots, i) {
  const [width, height] = [spots.at(-1).x, Math.max(...spots.map((spot) => spot.y))];
  const { x, y } = spots[i];
  return spots
    .slice(i + 1)
    .some((other) => other.x - x < 0.02 * width && Math.abs(other.y - y) < 0.04 * height);
}

export function paretoChart(curves, divisor) {
  const styles = curves.map((curve, c) => ({
    text: curve.name,
    colour: COLOURS[c % COLOURS.length],
    sign: SIGNS[c % SIGNS.length],
  }));
  const spots = curves
    .flatMap((curve) =>
      curve.points.map((point) => ({
        curve,
        point,
        x: point.tokens_per_user,
        y: divisor.of(point),
      })),
    )
    .filter(({ x, y }) => x != null && y != null)
    .sort((one, other) => one.x - other.x);
  if (!spots.length) return empty("No run can be plotted. The reasons are listed below.");
  const line = (c, frontier) => ({
    colour: styles[c].colour,
    width: frontier ? 1.75 : 0,
    values: spots.map((spot) =>
      spot.curve === curves[c] && spot.point.frontier === frontier ? spot.y : null,
    ),
    mark: (i) => ({
      ...styles[c],
      size: 4.5,
      hollow: !frontier,

      caption: !isCrowded(spots, i) && number(spots[i].point.load),
    }),
  });
  const describe = (i) => {
    const { curve, point, x, y } = spots[i];
    return [
      h("strong", curve.name),
      load({ [curve.axis]: point.load }),
      amount(x, "tokens/s/user"),
      amount(y, divisor.unit),
    ];
  };
  return [
    chart({
      label: "Pareto frontier; the tables below hold its figures",
      height: 400,
      xTitle: "tokens/s/user",
      yTitle: divisor.unit,
      fromZero: true,
      x: spots.map((spot) => spot.x),
      xRange: [0.85 * spots[0].x, 1.06 * spots.at(-1).x],
      lines: curves.flatMap((_curve, c) => [line(c, true), line(c, false)]),
      nearest: nearestOf(spots),
      describe,
      hrefOf: (i) => itemHref("runs", spots[i].point.runs[0]),
    }),
    legend([
      styles,
      spots.some((spot) => !spot.point.frontier) && {
        text: "hollow: off its frontier",
        sign: "○",
        colour: "muted",
      },
    ]),
  ];
}
