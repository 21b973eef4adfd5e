import { coverageMark, functionColumns, lineColumns } from "./columns.js";
import { byId, element, onKeys } from "./dom.js";
import { FlameView } from "./flame.js";
import { connectEditor } from "./host.js";
import { SourceView } from "./source.js";
import { TableView } from "./table.js";
import { formatMarked, formatPercent, shareOf } from "./units.js";

/** @import { Data, Place } from "./data.js" */

/** @typedef {{show(metric: number, query: string): void, advance(): void, focus(): void}} View */

/** Joins the views to the tabs, the metric and the search. */
class Report {
  #metric = byId("metric", HTMLSelectElement);
  #search = byId("search", HTMLInputElement);
  #tab = "";
  /** Whether the source is open beneath another view. */
  #docked = false;

  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.editor = connectEditor(data);
    const open = (/** @type {Place} */ place) => this.#open(place);
    this.source = new SourceView(data, this.editor);
    /** @type {Record<string, View | null>} */
    this.views = {
      flame: new FlameView(data, open),
      functions: new TableView(data, "function", data.functions, (metric) => functionColumns(data, metric), open),
      lines: new TableView(data, "line", data.lines, (metric) => lineColumns(data, metric), open),
      source: this.source,
      run: null,
    };
    const empty = { functions: data.functions.line.length === 0, lines: data.lines.line.length === 0, source: data.files.length === 0 };
    for (const [name, hidden] of Object.entries(empty)) byId(`${name}-tab`, HTMLElement).hidden = hidden;
    this.#metric.append(...data.metrics.map(({ name, basis }) => new Option(`${name} (${basis})`)));
    this.#metric.selectedIndex = data.metric;
    this.#metric.hidden = data.metrics.length === 0;
    this.#listenToTabs();
    this.#listenToControls();
    this.#show(firstTab(data));
  }

  /** @param {string} tab */
  #show(tab = this.#tab) {
    this.#tab = tab;
    const docked = this.#docked && tab !== "source";
    for (const name of Object.keys(this.views)) {
      Object.assign(byId(`${name}-tab`, HTMLElement), { ariaSelected: String(name === tab), tabIndex: name === tab ? 0 : -1 });
      byId(`${name}-view`, HTMLElement).hidden = name !== tab && !(docked && name === "source");
    }
    byId("source-view", HTMLElement).classList.toggle("docked", docked);
    byId("controls", HTMLElement).classList.toggle("idle", tab === "run");
    const metric = this.#metric.selectedIndex;
    byId("legend", HTMLElement).replaceChildren(...legend(this.data, metric));
    this.views[tab]?.show(metric, this.#search.value.trim().toLowerCase());
    if (docked) this.source.show(metric, "");
  }

  /** @param {Place} place */
  #open(place) {
    if (this.editor) return this.editor(place);
    this.#docked = true;
    this.#show();
    this.source.reveal(place);
  }

  #listenToTabs() {
    const names = Object.keys(this.views).filter((name) => !byId(`${name}-tab`, HTMLElement).hidden);
    for (const name of names) byId(`${name}-tab`, HTMLElement).addEventListener("click", () => this.#show(name));
    const move = (/** @type {number} */ step) => {
      this.#show(names[(names.indexOf(this.#tab) + step + names.length) % names.length]);
      byId(`${this.#tab}-tab`, HTMLElement).focus();
    };
    onKeys(byId("tabs", HTMLElement), { ArrowLeft: () => move(-1), ArrowRight: () => move(1) });
  }

  #listenToControls() {
    this.#metric.addEventListener("change", () => this.#show());
    this.#search.addEventListener("input", () => this.#show());
    onKeys(this.#search, {
      Enter: () => this.views[this.#tab]?.advance(),
      ArrowDown: () => this.views[this.#tab]?.focus(),
      Escape: () => {
        this.#search.value = "";
        this.#show();
        this.views[this.#tab]?.focus();
      },
    });
    document.addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target === this.#search || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.#search.focus();
      this.#search.select();
    });
    byId("close-source", HTMLElement).addEventListener("click", () => {
      this.#docked = false;
      this.#show();
      this.views[this.#tab]?.focus();
    });
    for (const link of document.querySelectorAll("#notes button")) {
      const place = { file: Number(link.getAttribute("data-file")), line: Number(link.getAttribute("data-line")) };
      link.addEventListener("click", () => this.#open(place));
    }
  }
}

/**
 * Picks the view that has most to show.
 * @param {Data} data
 */
function firstTab(data) {
  if (!data.covered && data.flame.graphs[data.metric]?.values.length) return "flame";
  if (data.findings.length > 0 || (data.covered && data.files.length > 0)) return "source";
  if (data.lines.line.length > 0) return "lines";
  return data.functions.line.length > 0 ? "functions" : "run";
}

/**
 * Says what the figures add up to, how they were got, and what their marks mean.
 * @param {Data} data
 * @param {number} index of the metric
 */
function legend(data, index) {
  const keys = data.covered ? ["hit", "partial", "missed"].map((state) => element("span", "", coverageMark(state), ` ${state}`)) : [];
  if (index < 0) return keys;
  const metric = data.metrics[index];
  // A run that recorded nothing did not cost nothing.
  const total = metric.total === 0 ? "none recorded" : `${formatMarked(metric.total, metric)} in all, ${metric.basis}${metric.basis === "sampled" ? " (~)" : ""}`;
  const texts = [`${metric.name}: ${total}`];
  if (metric.unattributed !== 0) {
    texts.push(`${formatMarked(metric.unattributed, metric)} (${formatPercent(shareOf(metric.unattributed, metric.total))}) has no source line`);
  }
  const isDefault = index === data.metric;
  const sampledLines = isDefault && Object.values(data.lines.basis).includes("sampled");
  if (metric.basis !== "sampled" && (sampledLines || data.flame.graphs[index].fitted)) texts.push("~ sampled");
  if (isDefault && Object.keys(data.lines.swamped).length > 0) texts.push("? too fast for its probe");
  return [...texts.map((text) => element("span", "", text)), ...keys];
}

new Report(JSON.parse(byId("data", HTMLScriptElement).text));
