import { coverageMark } from "./columns.js";
import { byId, element, onKeys } from "./dom.js";
import { RowList } from "./list.js";
import { baseName, formatCertainty, formatCount, formatMarked, formatPercent, lineCertainty, plural, shareOf } from "./units.js";

/** @import { Data, Place } from "./data.js" */

/**
 * @typedef {object} SourceLine
 * @property {number} line
 * @property {string} code
 * @property {number} [row] in the line table
 * @property {number} [skipped] set if this stands for that many lines that the page does not hold
 */

/** One file's text, with each line's results beside it. */
export class SourceView {
  #picker = byId("file", HTMLSelectElement);
  #file = -1;
  #query = "";
  /** @type {SourceLine[]} */
  #lines = [];
  /** @type {number[]} the indexes of the lines that N visits, in turn */
  #stops = [];
  #peak = 0;

  /**
   * @param {Data} data
   * @param {((place: Place) => void) | null} openInEditor
   */
  constructor(data, openInEditor) {
    this.data = data;
    this.metric = data.metric;
    this.hits = data.metrics.findIndex(({ name }) => name === "hits");
    /** For each file, the line table's rows by line. */
    this.rows = data.files.map(() => /** @type {Map<number, number>} */ (new Map()));
    data.lines.file.forEach((file, row) => this.rows[file]?.set(data.lines.line[row], row));
    const open = (/** @type {number} */ i) => openInEditor?.({ file: this.#file, line: this.#lines[i].line });
    this.list = new RowList("source", "Annotated source", (i) => this.#row(this.#lines[i]), open);
    byId("source-view", HTMLElement).append(this.list.grid);
    this.#listFiles();
    this.#picker.addEventListener("change", () => {
      this.#load(Number(this.#picker.value));
      this.list.select(this.#stops[0] ?? 0, true);
    });
    byId("next-line", HTMLElement).addEventListener("click", () => this.advance());
    onKeys(this.list.grid, { n: () => this.advance(), N: () => this.advance(-1) });
  }

  /**
   * @param {number} metric
   * @param {string} query in lower case
   */
  show(metric, query) {
    this.metric = metric;
    this.#query = query;
    if (this.#file < 0) return this.reveal(this.data.start);
    this.#load(this.#file);
    this.list.select(this.list.selected);
  }

  /** @param {Place} place */
  reveal({ file, line }) {
    this.#load(Math.max(0, file));
    this.list.select(this.#lines.findLastIndex((candidate) => candidate.line <= line), true);
  }

  /**
   * Goes to the next match or, with no search, the next hot or uncovered line.
   * @param {1 | -1} step
   */
  advance(step = 1) {
    const stops = this.#stops;
    const { selected } = this.list;
    let next = stops.indexOf(selected) + step;
    if (!stops.includes(selected)) next = this.#query || this.data.covered ? stops.filter((i) => i < selected).length + Math.min(0, step) : 0;
    if (stops.length > 0) this.list.select(stops[(next + stops.length) % stops.length], true);
  }

  focus() {
    this.list.grid.focus();
  }

  #listFiles() {
    const { files, lines, covered } = this.data;
    for (const own of [true, false]) {
      const group = Object.assign(element("optgroup", ""), { label: own ? "Your code" : "Libraries" });
      const indexes = [...files.keys()].filter((i) => files[i].own === own);
      const name = (/** @type {number} */ i) => (own ? files[i].label : `${baseName(files[i].label)}  (${files[i].label})`);
      for (const i of indexes.sort((a, b) => (name(a) < name(b) ? -1 : 1))) {
        const states = covered ? [...this.rows[i].values()].flatMap((row) => lines.coverage[row] ?? []) : [];
        const hit = states.filter((state) => state !== "missed").length;
        group.append(new Option(name(i) + (states.length > 0 ? ` · ${Math.floor((100 * hit) / states.length)}% covered` : ""), String(i)));
      }
      if (indexes.length > 0) this.#picker.append(group);
    }
  }

  /** @param {number} file */
  #load(file) {
    const { data } = this;
    this.#file = file;
    this.#picker.value = String(file);
    this.#lines = sourceLines(data, file, this.rows[file]);
    this.#peak = this.#lines.reduce((peak, line) => Math.max(peak, this.#cost(line)), 0);
    this.#stops = this.#findStops();

    const outside = data.flame.focused && this.rows[file].size === 0;
    const focusNote = outside ? `Only the lines of ${data.flame.frames[data.flame.frame[1]].name} have figures in this session.` : "";
    byId("source-note", HTMLElement).textContent = data.files[file].absence ?? focusNote;
    byId("source-matches", HTMLElement).textContent = this.#query ? plural(this.#stops.length, "matching line") : "";
    const next = byId("next-line", HTMLButtonElement);
    next.textContent = this.#query ? "Next match" : data.covered ? "Next uncovered" : "Next hot line";
    next.disabled = this.#stops.length === 0;

    const headings = this.#cells(data.metrics[this.metric]?.name ?? "", "share", "hits", "", "line", "");
    this.list.header.replaceChildren(...headings.map((cell) => Object.assign(cell, { role: "columnheader" })));
    const widest = this.#lines.reduce((most, { code }) => Math.max(most, code.replaceAll("\t", "    ").length), 0);
    this.list.grid.style.setProperty("--code-width", String(widest));
    this.list.setCount(this.#lines.length);
  }

  #findStops() {
    const lines = this.#lines;
    const indexes = [...lines.keys()];
    if (this.#query) return indexes.filter((i) => this.#matches(lines[i]));
    if (!this.data.covered) return indexes.filter((i) => this.#cost(lines[i]) > 0).sort((a, b) => this.#cost(lines[b]) - this.#cost(lines[a]));
    const uncovered = (/** @type {number} */ i) => (this.data.lines.coverage[lines[i]?.row ?? -1] ?? "hit") !== "hit";
    return indexes.filter((i) => uncovered(i) && !uncovered(i - 1));
  }

  /** @param {SourceLine} line */
  #matches({ code }) {
    return this.#query !== "" && code.toLowerCase().includes(this.#query);
  }

  /** @param {SourceLine} line */
  #cost({ row }) {
    return row === undefined || this.metric < 0 ? 0 : this.data.lines.total[this.metric][row];
  }

  /**
   * Makes the cells of the columns that this session has.
   * @param {string} value
   * @param {string} share
   * @param {string} hits
   * @param {HTMLElement | string} mark
   * @param {string} number
   * @param {HTMLElement | string} code
   */
  #cells(value, share, hits, mark, number, code) {
    const hasCost = this.metric >= 0 && !this.data.metrics[this.metric].selfOnly;
    return [
      ...(hasCost ? [element("span", "number value", value), element("span", "number share", share)] : []),
      ...(this.hits >= 0 ? [element("span", "number hits", hits)] : []),
      ...(this.data.covered ? [element("span", "gutter", mark)] : []),
      element("span", "number line", number),
      element("span", "text", code),
    ];
  }

  /**
   * Shows what an editor's hint does: the line's total, its share of its function, and its hits.
   * @param {SourceLine} source
   */
  #row(source) {
    if (source.skipped) return element("div", "skipped", ...this.#cells("", "", "", "", "⋯", plural(source.skipped, "line")));
    const { data, metric } = this;
    const { row = -1, line } = source;
    const cost = this.#cost(source);
    const hits = data.lines.self[this.hits]?.[row];
    const state = data.lines.coverage[row];
    const whole = cost && (data.functions.total[metric][data.lines.function[row]] ?? data.metrics[metric].total);
    const code = element("span", "", element(this.#matches(source) ? "mark" : "span", "", source.code));
    for (const finding of data.findings) {
      if (finding.file === this.#file && finding.line === line) code.append(element("em", finding.severity, finding.message));
    }
    const cells = this.#cells(
      cost ? formatMarked(cost, data.metrics[metric], lineCertainty(data, row, metric)) : "",
      cost ? formatPercent(shareOf(cost, whole)) : "",
      hits ? `×${formatCount(hits)}` : "",
      coverageMark(state),
      String(line),
      code,
    );
    const made = element("div", state ?? "", ...cells);
    if (cost) cells[0].title = formatCertainty(lineCertainty(data, row, metric));
    if (!data.covered) made.style.setProperty("--heat", String(shareOf(cost, this.#peak)));
    return made;
  }
}

/**
 * Lists a file's excerpts and the gaps between them. A line with results is
 * listed even if its text is not known.
 * @param {Data} data
 * @param {number} file
 * @param {Map<number, number>} rows
 */
function sourceLines(data, file, rows) {
  const { excerpts, lineCount } = data.files[file];
  /** @type {Map<number, string>} */
  const codes = new Map([...rows.keys()].map((line) => [line, ""]));
  for (const { first, lines } of excerpts) lines.forEach((code, i) => codes.set(first + i, code));
  /** @type {SourceLine[]} */
  const listed = [];
  let next = 1;
  for (const [line, code] of [...codes].sort(([a], [b]) => a - b)) {
    if (line > next && lineCount > 0) listed.push({ line: next, code: "", skipped: line - next });
    listed.push({ line, code, row: rows.get(line) });
    next = line + 1;
  }
  if (next <= lineCount) listed.push({ line: next, code: "", skipped: lineCount - next + 1 });
  return listed;
}
