// What the function and line tables show.

import { element } from "./dom.js";
import { baseName, formatCertainty, formatExact, formatMarked, formatPercent, formatPlace, lineCertainty, shareOf } from "./units.js";

/** @import { CostTable, Data, Metric } from "./data.js" */
/** @import { Certainty } from "./units.js" */

/**
 * @typedef {object} Column
 * @property {string} id
 * @property {string} title
 * @property {string} kind the class of its cells
 * @property {(row: number) => HTMLElement} cell
 * @property {(a: number, b: number) => number} compare in ascending order
 * @property {boolean} [descending] whether it sorts downwards first
 * @property {(row: number) => string} [text] what a search looks in
 */

const COVERAGE_RANKS = { missed: 0, partial: 1, hit: 2, none: 3 };

/**
 * @param {Data} data
 * @param {number} metric
 * @returns {Column[]}
 */
export function functionColumns(data, metric) {
  const table = data.functions;
  return [
    ...costColumns(data, table, metric, () => data.metrics[metric]),
    ...countColumn(data, table, metric, "calls"),
    ...(data.covered ? [functionCoverageColumn(data)] : []),
    textColumn("function", "Function", "name", (row) => table.name[row]),
    placeColumn(data, table, "place optional"),
  ];
}

/**
 * @param {Data} data
 * @param {number} metric
 * @returns {Column[]}
 */
export function lineColumns(data, metric) {
  const table = data.lines;
  return [
    ...costColumns(data, table, metric, (row) => lineCertainty(data, row, metric)),
    ...countColumn(data, table, metric, "hits"),
    ...(data.covered ? [lineCoverageColumn(data)] : []),
    placeColumn(data, table, "short-place"),
    textColumn("function", "Function", "function optional", (row) => data.functions.name[table.function[row]] ?? ""),
    textColumn("code", "Code", "code", (row) => codeAt(data, table.file[row], table.line[row])),
  ];
}

/**
 * A disc, half disc or cross, so that colour is not the only sign.
 * @param {string | undefined} state
 */
export function coverageMark(state) {
  const mark = element("span", state ? `mark ${state}` : "");
  return state ? Object.assign(mark, { role: "img", ariaLabel: state, title: state }) : mark;
}

/**
 * @param {Data} data
 * @param {CostTable} table
 * @param {number} index of the metric
 * @param {(row: number) => Certainty} certainty
 * @returns {Column[]}
 */
function costColumns(data, table, index, certainty) {
  if (index < 0) return [];
  const metric = data.metrics[index];
  if (metric.selfOnly) return [exactColumn("self", metric, "count", table.self[index])];
  return /** @type {const} */ (["self", "total"]).map((id) => {
    const values = table[id][index];
    const cell = (/** @type {number} */ row) => {
      if (values[row] === 0) return element("span", "");
      const share = shareOf(values[row], metric.total);
      const made = element("span", "", formatMarked(values[row], metric, certainty(row)), " ", element("small", "", formatPercent(share)));
      made.style.setProperty("--share", String(share));
      made.title = `${formatExact(values[row])} ${metric.unit}, ${formatCertainty(certainty(row))}`;
      return made;
    };
    const title = `${id === "self" ? "Self" : "Total"} ${metric.name}`;
    return { id, title, kind: "number cost", cell, compare: (a, b) => values[a] - values[b], descending: true };
  });
}

/**
 * @param {Data} data
 * @param {CostTable} table
 * @param {number} shown the metric that already has a column
 * @param {string} name
 */
function countColumn(data, table, shown, name) {
  const index = data.metrics.findIndex((metric) => metric.name === name);
  return index < 0 || index === shown ? [] : [exactColumn(name, data.metrics[index], "count optional", table.self[index])];
}

/**
 * @param {string} id
 * @param {Metric} metric
 * @param {string} kind
 * @param {number[]} values
 * @returns {Column}
 */
function exactColumn(id, { name, basis }, kind, values) {
  const mark = basis === "sampled" ? "~" : "";
  return {
    id,
    title: name.charAt(0).toUpperCase() + name.slice(1),
    kind: `number ${kind}`,
    cell: (row) => Object.assign(element("span", "", values[row] ? mark + formatExact(values[row]) : ""), { title: basis }),
    compare: (a, b) => values[a] - values[b],
    descending: true,
  };
}

/**
 * @param {Data} data
 * @returns {Column}
 */
function functionCoverageColumn({ functions: { coverage } }) {
  const share = (/** @type {number} */ row) => shareOf(coverage[row]?.lines_hit ?? 1, coverage[row]?.lines_found ?? 1);
  const cell = (/** @type {number} */ row) => {
    if (!coverage[row]) return element("span", "");
    const { lines_hit: hit, lines_found: found } = coverage[row];
    const state = hit === found ? "hit" : hit === 0 ? "missed" : "partial";
    return element("span", "", coverageMark(state), ` ${Math.floor((100 * hit) / found)}% `, element("small", "", `${hit} of ${found}`));
  };
  return { id: "coverage", title: "Lines covered", kind: "coverage", cell, compare: (a, b) => share(a) - share(b) };
}

/**
 * @param {Data} data
 * @returns {Column}
 */
function lineCoverageColumn({ lines: { coverage } }) {
  const rank = (/** @type {number} */ row) => COVERAGE_RANKS[coverage[row] ?? "none"];
  const cell = (/** @type {number} */ row) => element("span", "", coverageMark(coverage[row]), ` ${coverage[row] ?? ""}`);
  return { id: "coverage", title: "Coverage", kind: "state", cell, compare: (a, b) => rank(a) - rank(b) };
}

/**
 * @param {string} id
 * @param {string} title
 * @param {string} kind
 * @param {(row: number) => string} text
 * @returns {Column}
 */
function textColumn(id, title, kind, text) {
  const cell = (/** @type {number} */ row) => Object.assign(element("span", "", text(row)), { title: text(row) });
  return { id, title, kind, cell, text, compare: (a, b) => compareText(text(a), text(b)) };
}

/**
 * @param {Data} data
 * @param {CostTable} table
 * @param {string} kind
 * @returns {Column}
 */
function placeColumn(data, table, kind) {
  const names = data.files.map((file) => baseName(file.label));
  const place = (/** @type {number} */ row) => formatPlace(data, { file: table.file[row], line: table.line[row] });
  const text = (/** @type {number} */ row) => baseName(place(row));
  return {
    id: "place",
    title: "Place",
    kind,
    text,
    cell: (row) => {
      const number = table.file[row] >= 0 && table.line[row] > 0 ? `:${table.line[row]}` : "";
      return Object.assign(element("span", "", element("bdi", "", names[table.file[row]] ?? ""), number), { title: place(row) });
    },
    compare: (a, b) =>
      compareText(names[table.file[a]] ?? "", names[table.file[b]] ?? "") || table.file[a] - table.file[b] || table.line[a] - table.line[b],
  };
}

const collator = new Intl.Collator("en");

/**
 * @param {string} a
 * @param {string} b
 */
function compareText(a, b) {
  return a === b ? 0 : collator.compare(a, b);
}

/**
 * @param {Data} data
 * @param {number} file
 * @param {number} line
 */
function codeAt(data, file, line) {
  const excerpt = data.files[file]?.excerpts.findLast(({ first }) => first <= line);
  return excerpt?.lines[line - excerpt.first]?.trim() ?? "";
}
