// Numbers, names and times for people. What is unknown shows as a dash, never as 0.
export const UNKNOWN = "–";

const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const SMALL = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const TENTHS = new Intl.NumberFormat("en-US", {
  minimumFractionDigits: 1,
  maximumFractionDigits: 1,
});
const DATE_TIME = new Intl.DateTimeFormat("en-GB", {
  year: "numeric",
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  timeZoneName: "short",
});
const DATE = new Intl.DateTimeFormat("en-GB", { year: "numeric", month: "short", day: "numeric" });
const SPANS = [
  [2 * 86_400, 86_400, "d"],
  [90 * 60, 3600, "h"],
  [90, 60, "min"],
  [0, 1, "s"],
];
const TITLES = new Map([
  ["output_token_throughput", "Output throughput"],
  ["request_throughput", "Request throughput"],
  ["output_token_throughput_per_user", "Throughput per user"],
  ["time_to_first_token", "TTFT"],
  ["inter_token_latency", "ITL"],
  ["request_latency", "Latency"],
  ["request_error_rate", "Error rate"],
  ["input_sequence_length", "Input length"],
  ["output_sequence_length", "Output length"],
  ["input_token_throughput", "Input throughput"],
  ["total_token_throughput", "Total throughput"],
  ["e2e_output_token_throughput", "End-to-end throughput per user"],
  ["adj_request_latency", "Latency with failures"],
  ["osl_mismatch_diff_pct", "Output length against the request's"],
  ["benchmark_duration", "Duration"],
]);
const HEADINGS = [
  ["output_token_throughput_per_user", "Tokens/s/user"],
  ["output_token_throughput", "Tokens/s"],
];

export function number(value) {
  if (value == null) return UNKNOWN;
  const size = Math.abs(value);
  if (size >= 1000 || Number.isInteger(value)) return WHOLE.format(value);
  return size >= 10 ? TENTHS.format(value) : SMALL.format(value);
}

export function shortUnit(unit) {
  return unit.replace(/\bsec\b/, "s").replace("requests/", "req/");
}

export function amount(value, unit) {
  if (value == null) return UNKNOWN;
  return unit === "%" ? `${number(value)}%` : `${number(value)}\u00a0${shortUnit(unit)}`;
}

export function signedPercent(value) {
  if (value == null) return UNKNOWN;
  const size = TENTHS.format(Math.abs(value));
  return `${size === "0.0" ? "" : value < 0 ? "−" : "+"}${size}%`;
}

export function noise(percent) {
  return percent == null ? UNKNOWN : `±${TENTHS.format(percent)}%`;
}

export function count(howMany, noun, plural = `${noun}s`) {
  return `${number(howMany)} ${howMany === 1 ? noun : plural}`;
}

export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** `no_baseline` as "No baseline". */
export function words(name) {
  return sentence(name.replaceAll("_", " "));
}

/** `time_to_first_token.p99` as "TTFT p99". */
export function figureTitle(figure) {
  const [metric, stat] = figure.replace(/^(custom|telemetry)\./, "").split(".");
  const title =
    TITLES.get(metric) ?? words(metric).replace(/^(Gpu|Kv)\b/, (short) => short.toUpperCase());
  return [title, stat].filter(Boolean).join(" ");
}

/** The reverse of `figureTitle`, in any case, and of a table's heading. Other text is left as it is. */
export function figureNamed(title) {
  const [, name, stat] = /^(.*?)(?:\s+(avg|min|max|std|p\d+))?(?:\s*\(.*\))?$/s.exec(
    title.trim().toLowerCase(),
  );
  const [metric] = [...TITLES, ...HEADINGS].find(([, known]) => known.toLowerCase() === name) ?? [
    name.replaceAll(" ", "_"),
  ];
  return stat ? `${metric}.${stat}` : metric;
}

/** The best-known metrics first. */
export function byProminence(one, other) {
  const order = [...TITLES.keys()];
  const rank = (figure) => order.indexOf(figure.split(".")[0]) + 1 || order.length + 1;
  return rank(one) - rank(other) || one.localeCompare(other);
}

export function date(time) {
  return DATE.format(new Date(time));
}

export function dateTime(time) {
  return DATE_TIME.format(new Date(time));
}

export function relative(time, now) {
  const seconds = (now - new Date(time).getTime()) / 1000;
  if (Math.abs(seconds) < 1) return "just now";
  const [, size, unit] = SPANS.find(([least]) => Math.abs(seconds) >= least);
  const span = `${Math.round(Math.abs(seconds) / size)}\u00a0${unit}`;
  return seconds < 0 ? `in ${span}` : `${span} ago`;
}

export function load({ concurrency, request_rate: rate, load: mode }) {
  if (rate != null) return `${number(rate)} req/s`;
  if (concurrency != null) return `concurrency ${concurrency}`;
  return mode ? mode.replaceAll("_", " ") : "unknown load";
}
