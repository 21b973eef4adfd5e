import { byId, element } from "./dom.js";
import { RowList } from "./list.js";
import { formatExact, plural } from "./units.js";

/** @import { CostTable, Data, Place } from "./data.js" */
/** @import { Column } from "./columns.js" */

/** A table that can be sorted and filtered. */
export class TableView {
  #tally = Object.assign(element("span", "push"), { role: "status" });
  #ownOnly = Object.assign(element("input", ""), { type: "checkbox" });
  /** @type {number | null} */
  #metric = null;
  #query = "";
  /** @type {Column[]} */
  #columns = [];
  #sort = { id: "", descending: true };
  /** @type {number[]} every row, in order */
  #sorted = [];
  /** @type {number[]} those of them that match */
  #shown = [];
  /** @type {string[] | null} */
  #searchText = null;

  /**
   * @param {Data} data
   * @param {"function" | "line"} noun
   * @param {CostTable} table
   * @param {(metric: number) => Column[]} columnsFor
   * @param {(place: Place) => void} open
   */
  constructor(data, noun, table, columnsFor, open) {
    this.isOwn = (/** @type {number} */ row) => data.files[table.file[row]]?.own ?? false;
    this.noun = noun;
    this.table = table;
    this.columnsFor = columnsFor;
    const openRow = (/** @type {number} */ row) => table.file[row] >= 0 && open({ file: table.file[row], line: table.line[row] });
    this.list = new RowList(`${noun}s`, `Cost by ${noun}`, (i) => this.#row(this.#shown[i]), (i) => openRow(this.#shown[i]));
    const choice = element("label", "", this.#ownOnly, "Your code only");
    choice.hidden = table.file.every((_, row) => this.isOwn(row) === this.isOwn(0));
    this.#ownOnly.addEventListener("change", () => this.#filter());
    byId(`${noun}s-view`, HTMLElement).append(element("div", "bar", choice, this.#tally), this.list.grid);
  }

  /**
   * @param {number} metric
   * @param {string} query in lower case
   */
  show(metric, query) {
    const searched = query !== this.#query;
    this.#query = query;
    if (metric !== this.#metric) {
      this.#metric = metric;
      this.#columns = this.columnsFor(metric);
      this.list.header.replaceChildren(...this.#columns.map((column) => this.#heading(column)));
      const kept = this.#columns.find(({ id }) => id === this.#sort.id);
      const column = kept ?? this.#columns.find(({ id }) => id === "coverage") ?? this.#columns[0];
      this.#sortBy(column, kept ? this.#sort.descending : (column.descending ?? false));
    } else if (searched) {
      this.#filter();
    } else {
      this.list.select(this.list.selected);
    }
  }

  /** Enter in the search box goes to the rows that it found. */
  advance() {
    this.focus();
  }

  focus() {
    this.list.grid.focus();
  }

  /** @param {Column} column */
  #heading(column) {
    const button = element("button", "", column.title);
    button.addEventListener("click", () => {
      this.#sortBy(column, column.id === this.#sort.id ? !this.#sort.descending : (column.descending ?? false));
    });
    return Object.assign(element("span", column.kind, button), { role: "columnheader" });
  }

  /**
   * @param {Column} column
   * @param {boolean} descending
   */
  #sortBy(column, descending) {
    this.#sort = { id: column.id, descending };
    this.#sorted = [...this.table.line.keys()].sort(descending ? (a, b) => column.compare(b, a) : column.compare);
    const direction = descending ? "descending" : "ascending";
    this.#columns.forEach((other, i) => (this.list.header.children[i].ariaSort = other === column ? direction : null));
    this.#filter();
  }

  #filter() {
    this.#shown = this.#ownOnly.checked ? this.#sorted.filter(this.isOwn) : this.#sorted;
    if (this.#query) {
      const textOf = (/** @type {number} */ row) => this.#columns.map((column) => column.text?.(row) ?? "").join("\n");
      const texts = (this.#searchText ??= this.table.line.map((_, row) => textOf(row).toLowerCase()));
      this.#shown = this.#shown.filter((row) => texts[row].includes(this.#query));
    }
    const all = plural(this.#sorted.length, this.noun);
    this.#tally.textContent = this.#shown === this.#sorted ? all : `${formatExact(this.#shown.length)} of ${all}`;
    this.list.setCount(this.#shown.length);
    this.list.select(0);
  }

  /** @param {number} row */
  #row(row) {
    return element("div", "", ...this.#columns.map((column) => Object.assign(column.cell(row), { className: column.kind })));
  }
}
