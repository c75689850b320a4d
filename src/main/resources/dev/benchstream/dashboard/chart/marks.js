// What is painted on a chart besides its lines. Canvas positions are in device pixels.
import { colour } from "../core/theme.js";

export const FONT_FAMILY = getComputedStyle(document.body).fontFamily;

const POLYGONS = {
  "▼": [
    [-1.2, -0.9],
    [1.2, -0.9],
    [0, 1.2],
  ],
  "▲": [
    [-1.2, 0.9],
    [1.2, 0.9],
    [0, -1.2],
  ],
  "◆": [
    [0, -1.3],
    [1.3, 0],
    [0, 1.3],
    [-1.3, 0],
  ],
  "■": [
    [-0.9, -0.9],
    [0.9, -0.9],
    [0.9, 0.9],
    [-0.9, 0.9],
  ],
};

function painting(plot, name, paint) {
  const { ctx } = plot;
  ctx.save();
  ctx.setLineDash([]);
  ctx.fillStyle = ctx.strokeStyle = colour(name);
  ctx.lineWidth = 1.5 * devicePixelRatio;
  ctx.font = `${11 * devicePixelRatio}px ${FONT_FAMILY}`;
  ctx.beginPath();
  paint(ctx);
  ctx.restore();
}

/**
 * A mark has a `sign` (one of ● ▼ ▲ ◆ ■ ×) and a `colour`. It may have a `size`, be `hollow`, and
 * have a `caption`.
 */
export function drawMark(plot, xValue, yValue, { sign, colour: name, size = 4, hollow, caption }) {
  const x = plot.valToPos(xValue, "x", true);
  const y = plot.valToPos(yValue, "y", true);
  const radius = size * devicePixelRatio;
  painting(plot, name, (ctx) => {
    if (sign === "×") {
      for (const side of [-1, 1]) {
        ctx.moveTo(x - radius, y - side * radius);
        ctx.lineTo(x + radius, y + side * radius);
      }
    } else if (sign === "●") {
      ctx.arc(x, y, radius, 0, 2 * Math.PI);
    } else {
      for (const [dx, dy] of POLYGONS[sign]) ctx.lineTo(x + dx * radius, y + dy * radius);
      ctx.closePath();
    }
    if (hollow || sign === "×") ctx.stroke();
    else ctx.fill();
    if (caption) {
      ctx.textAlign = "left";
      ctx.textBaseline = "bottom";
      ctx.fillText(caption, x + 1.4 * radius, y - radius);
    }
  });
}

/** Shades the chart between two x values; the end may be Infinity. */
export function shade(plot, from, to, name) {
  const { left, top, width, height } = plot.bbox;
  const within = (value) =>
    plot.valToPos(Math.min(Math.max(value, plot.scales.x.min), plot.scales.x.max), "x", true);
  if (width > 0 && within(to) > left) {
    painting(plot, name, (ctx) =>
      ctx.fillRect(within(from), top, within(to) - within(from), height),
    );
  }
}

/** A vertical line at an x value. */
export function rule(plot, at, name, dash) {
  const x = plot.valToPos(at, "x", true);
  painting(plot, name, (ctx) => {
    ctx.lineWidth = devicePixelRatio;
    ctx.setLineDash(dash.map((length) => length * devicePixelRatio));
    ctx.moveTo(x, plot.bbox.top);
    ctx.lineTo(x, plot.bbox.top + plot.bbox.height);
    ctx.stroke();
  });
}
