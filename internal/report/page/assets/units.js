// Numbers are written as internal/units writes them; a browser test compares the two.

/** @import { Data, Metric, Place } from "./data.js" */

/** @typedef {{basis: string, swamped?: boolean}} Certainty */

/**
 * @param {number} value
 * @param {string} unit
 */
export function formatValue(value, unit) {
  if (unit === "nanoseconds") return scaled(value, [" ns", " µs", " ms", " s"]);
  if (unit === "bytes") return scaled(value, [" B", " kB", " MB", " GB", " TB"]);
  return unit === "count" || unit === "" ? formatCount(value) : `${formatCount(value)} ${unit}`;
}

/** @param {number} count */
export function formatCount(count) {
  if (Math.abs(count) < 1000) return String(count);
  const [value, suffix] = reduce(count, ["", "k", "M", "G", "T"]);
  return fixed(value, Math.abs(value) < 9.95 ? 1 : 0) + suffix;
}

/** @param {number} count */
export function formatExact(count) {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function plural(count, noun) {
  return `${formatExact(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} share */
export function formatPercent(share) {
  return share > 0 && share < 0.005 ? "<1%" : `${fixed(share * 100, 0)}%`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function shareOf(part, whole) {
  return whole > 0 ? Math.max(0, Math.min(1, part / whole)) : 0;
}

/**
 * Writes a value, marked ~ if sampled and ? if swamped by its probe.
 * @param {number} value
 * @param {Metric} metric
 * @param {Certainty} certainty
 */
export function formatMarked(value, metric, certainty = metric) {
  const text = formatValue(value, metric.unit);
  if (certainty.basis === "sampled") return `~${text}`;
  return certainty.swamped ? `${text}?` : text;
}

/**
 * Says how a row of the line table got its value.
 * @param {Data} data
 * @param {number} row
 * @param {number} metric
 * @returns {Certainty}
 */
export function lineCertainty(data, row, metric) {
  const { basis } = data.metrics[metric];
  return metric === data.metric ? { basis: data.lines.basis[row] ?? basis, swamped: data.lines.swamped[row] } : { basis };
}

/** @param {Certainty} certainty */
export function formatCertainty({ basis, swamped }) {
  return swamped && basis !== "sampled" ? `${basis}, but too fast for its probe` : basis;
}

/**
 * @param {Data} data
 * @param {Place} place
 */
export function formatPlace(data, { file, line }) {
  return file < 0 ? "" : data.files[file].label + (line > 0 ? `:${line}` : "");
}

/** @param {string} path */
export function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/**
 * @param {number} number
 * @param {string[]} suffixes
 */
function scaled(number, suffixes) {
  const [value, suffix] = reduce(number, suffixes);
  const size = Math.abs(value);
  if (suffix === suffixes[0] || size >= 99.95) return fixed(value, 0) + suffix;
  return fixed(value, size < 9.995 ? 2 : 1) + suffix;
}

/**
 * @param {number} value
 * @param {string[]} suffixes
 * @returns {[number, string]}
 */
function reduce(value, suffixes) {
  let step = 0;
  for (; step < suffixes.length - 1 && Math.abs(value) >= 999.5; step++) value /= 1000;
  return [value, suffixes[step]];
}

/**
 * Rounds an exact half to even, as Go does and toFixed does not.
 * @param {number} value
 * @param {number} decimals
 */
function fixed(value, decimals) {
  const scale = 10 ** decimals;
  const isHalf = Math.abs(value * 2 ** (decimals + 1)) % 2 === 1;
  return (isHalf ? (2 * Math.round((value * scale) / 2)) / scale : value).toFixed(decimals);
}
