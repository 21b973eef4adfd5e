import { element, onKeys } from "./dom.js";

const ROW_HEIGHT = 22;
/** Browsers cap an element's height, so a longer list scrolls faster than its scroll bar. */
const TALLEST_LIST = 8_000_000;

/** A grid with one selected row, which keeps only the rows in sight in the document. */
export class RowList {
  header = element("div", "row header");
  #body = element("div", "rows");
  #count = 0;
  selected = 0;

  /**
   * @param {string} id
   * @param {string} label
   * @param {(index: number) => HTMLElement} render
   * @param {(index: number) => void} activate
   */
  constructor(id, label, render, activate) {
    this.render = render;
    this.grid = element("div", "list", this.header, this.#body);
    Object.assign(this.grid, { id, role: "grid", ariaLabel: label, tabIndex: 0 });
    this.header.role = "row";
    this.#body.role = "rowgroup";
    this.grid.addEventListener("scroll", () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(this.grid);
    this.#body.addEventListener("click", ({ target }) => {
      const row = target instanceof Element ? target.closest(".row") : null;
      if (!row || getSelection()?.isCollapsed === false) return; // Dragging selects text.
      this.select(Number(row.ariaRowIndex) - 2);
      activate(this.selected);
      this.select(this.selected); // The source may have opened over it.
    });
    const page = () => Math.max(1, Math.floor(this.#sight() / ROW_HEIGHT) - 1);
    // The header's buttons keep Enter for themselves.
    this.header.addEventListener("keydown", (event) => event.key === "Enter" && event.stopPropagation());
    onKeys(this.grid, {
      ArrowUp: () => this.select(this.selected - 1),
      ArrowDown: () => this.select(this.selected + 1),
      PageUp: () => this.select(this.selected - page()),
      PageDown: () => this.select(this.selected + page()),
      Home: () => this.select(0),
      End: () => this.select(this.#count - 1),
      Enter: () => this.#count > 0 && activate(this.selected),
    });
  }

  /** @param {number} count */
  setCount(count) {
    this.#count = count;
    this.grid.ariaRowCount = String(count + 1);
    this.#body.style.height = `${Math.min(TALLEST_LIST, count * ROW_HEIGHT)}px`;
    this.#body.replaceChildren();
    this.#draw();
  }

  /**
   * @param {number} index
   * @param {boolean} inContext whether to put the row a little below the top, rather than scroll least
   */
  select(index, inContext = false) {
    this.selected = Math.max(0, Math.min(this.#count - 1, index));
    const top = this.selected * ROW_HEIGHT;
    const sight = this.#sight();
    const speed = this.#speed();
    const least = Math.min(top, Math.max(this.grid.scrollTop * speed, top + ROW_HEIGHT - sight));
    this.grid.scrollTop = (inContext ? top - Math.floor(sight / 4 / ROW_HEIGHT) * ROW_HEIGHT : least) / speed;
    this.#draw();
  }

  #sight() {
    return Math.max(ROW_HEIGHT, this.grid.clientHeight - this.header.offsetHeight);
  }

  #speed() {
    return Math.max(1, (this.#count * ROW_HEIGHT - this.#sight()) / (TALLEST_LIST - this.#sight()));
  }

  /** Rows that stay in sight stay in the document, so that a click or a text selection survives. */
  #draw() {
    const { scrollTop } = this.grid;
    const offset = scrollTop * this.#speed();
    const first = Math.floor(offset / ROW_HEIGHT);
    const end = Math.min(this.#count, Math.ceil((offset + this.#sight()) / ROW_HEIGHT));
    /** @type {Map<number, HTMLElement>} */
    const kept = new Map();
    for (const row of this.#body.querySelectorAll(".row")) {
      const index = Number(row.ariaRowIndex) - 2;
      if (index >= first && index < end && row instanceof HTMLElement) kept.set(index, row);
      else row.remove();
    }
    /** @type {HTMLElement | null} */
    let next = null;
    for (let index = end - 1; index >= first; index--) {
      /** @type {HTMLElement} */
      const row = kept.get(index) ?? this.#body.insertBefore(this.#newRow(index), next);
      row.style.top = `${index * ROW_HEIGHT - offset + scrollTop}px`;
      row.ariaSelected = String(index === this.selected);
      next = row;
    }
    if (this.selected >= first && this.selected < end) this.grid.setAttribute("aria-activedescendant", `${this.grid.id}-${this.selected}`);
    else this.grid.removeAttribute("aria-activedescendant");
  }

  /** @param {number} index */
  #newRow(index) {
    const row = Object.assign(this.render(index), { id: `${this.grid.id}-${index}`, role: "row", ariaRowIndex: String(index + 2) });
    row.classList.add("row");
    for (const cell of row.children) cell.role = "gridcell";
    return row;
  }
}
