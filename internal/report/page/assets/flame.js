import { Calls, InvertedTree, Matches, TopDownTree, counterpart, matchingNodes } from "./calltree.js";
import { Describer } from "./describe.js";
import { byId, onKeys } from "./dom.js";
import { onThemeChange } from "./host.js";
import { FRAME_HEIGHT, boxAt, layOut, mergedNodeAt, zoomToShow } from "./layout.js";
import { Painter } from "./paint.js";
import { baseName, plural } from "./units.js";

/** @import { Data, Place } from "./data.js" */
/** @import { Tree, TreeNode } from "./calltree.js" */
/** @import { Box } from "./layout.js" */

/** @typedef {{tree: Tree, words: Describer, zoomed: TreeNode, selected: TreeNode}} Graph */

const READABLE_WIDTH = 120;

/** The flame graph's state, and what the pointer and keys do to it. */
export class FlameView {
  #canvas = byId("flame", HTMLCanvasElement);
  #scroller = byId("flame-scroller", HTMLElement);
  #invert = byId("invert", HTMLInputElement);
  #tooltip = byId("tooltip", HTMLElement);
  #metric = -1;
  #query = "";
  /** @type {Graph | null} */
  #graph = null;
  /** @type {Box[][]} */
  #rows = [];
  /** @type {Matches | null} */
  #matches = null;
  /** @type {Iterator<TreeNode, void> | null} */
  #tour = null;

  /**
   * @param {Data} data
   * @param {(place: Place) => void} open
   */
  constructor(data, open) {
    this.data = data;
    this.open = open;
    this.calls = new Calls(data.flame);
    this.painter = new Painter(this.#canvas, data);
    this.#listenToPointer();
    this.#listenToKeys();
    this.#scroller.addEventListener("scroll", () => this.#paint());
    new ResizeObserver(() => this.#refresh()).observe(this.#scroller);
    onThemeChange(() => this.#paint());
  }

  /**
   * @param {number} metric
   * @param {string} query in lower case
   */
  show(metric, query) {
    if (query !== this.#query) this.#search(query);
    if (metric !== this.#metric || !this.#graph) {
      this.#metric = metric;
      this.#rebuild(this.#graph);
    }
    this.#refresh();
  }

  /** Selects the next frame that matches the search. */
  advance() {
    if (!this.#graph || !this.#matches) return;
    let next = this.#tour?.next().value;
    if (!next) {
      this.#tour = matchingNodes(this.#graph.tree, this.#matches);
      next = this.#tour.next().value;
    }
    if (next) this.#selectReadably(next);
  }

  focus() {
    this.#canvas.focus({ preventScroll: true });
  }

  /** @param {string} query */
  #search(query) {
    const { flame, files } = this.data;
    const inFile = files.map((file) => baseName(file.label).toLowerCase().includes(query));
    const matches = () => flame.frames.map((frame, i) => i > 0 && (inFile[frame.file] || frame.name.toLowerCase().includes(query)));
    this.#query = query;
    this.#matches = query ? new Matches(this.calls, matches()) : null;
    this.#tour = null;
  }

  /** @param {Graph | null} before whose zoom and selection to keep */
  #rebuild(before) {
    const { flame } = this.data;
    const { values, note } = flame.graphs[this.#metric] ?? { values: [], note: flame.absence };
    byId("flame-note", HTMLElement).textContent = note;
    byId("flame-view", HTMLElement).classList.toggle("empty", values.length === 0);
    this.#graph = this.#tour = null;
    if (values.length === 0) return;
    const inverted = this.#invert.checked;
    const tree = new (inverted ? InvertedTree : TopDownTree)(this.calls, values);
    this.#graph = {
      tree,
      words: new Describer(this.data, this.#metric, tree, inverted),
      zoomed: before ? counterpart(tree, before.zoomed) : tree.root,
      selected: before ? counterpart(tree, before.selected) : tree.root,
    };
  }

  #refresh() {
    const graph = this.#graph;
    const width = this.#scroller.clientWidth;
    if (!graph || width === 0) return;
    this.#rows = layOut(graph.tree, graph.zoomed, width, this.#matches);
    byId("flame-extent", HTMLElement).style.height = `${this.#rows.length * FRAME_HEIGHT}px`;
    byId("frame", HTMLElement).replaceChildren(...graph.words.describe(graph.selected));
    for (const id of ["zoom-out", "zoom-reset"]) byId(id, HTMLButtonElement).disabled = !graph.zoomed.parent;
    const cost = this.#matches?.cost(this.data.flame.graphs[this.#metric].values);
    const found = cost ? `${graph.words.amount(cost)} is in matching frames` : "No frame matches";
    byId("flame-matches", HTMLElement).textContent = this.#matches ? found : "";
    this.#paint();
  }

  #paint() {
    this.#tooltip.hidden = true;
    if (!this.#graph) return;
    const { zoomed, selected, words } = this.#graph;
    const { scrollTop, clientWidth, clientHeight } = this.#scroller;
    const scene = { rows: this.#rows, top: scrollTop, zoomed, selected, searching: this.#matches !== null };
    const height = Math.min(clientHeight, this.#rows.length * FRAME_HEIGHT);
    this.painter.paint({ ...scene, figure: (node) => words.figure(node) }, clientWidth, height);
  }

  /**
   * Selects a node, and zooms and scrolls no more than it takes to show it.
   * @param {TreeNode | null | undefined} node
   * @param {TreeNode} [zoomed]
   */
  #select(node, zoomed) {
    if (!this.#graph || !node) return;
    const scroller = this.#scroller;
    this.#graph.selected = node;
    this.#graph.zoomed = zoomed ?? zoomToShow(node, this.#graph.zoomed, scroller.clientWidth);
    this.#refresh();
    const top = node.depth * FRAME_HEIGHT;
    scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, top + FRAME_HEIGHT - scroller.clientHeight));
  }

  /** @param {TreeNode} node */
  #selectReadably(node) {
    if (this.#graph) this.#select(node, zoomToShow(node, this.#graph.tree.root, this.#scroller.clientWidth, READABLE_WIDTH));
  }

  /** @param {TreeNode | null} node */
  #zoom(node) {
    if (node) this.#select(node, node);
  }

  /** @param {TreeNode} node */
  #openFrame(node) {
    const frame = this.data.flame.frames[node.frame];
    if (frame.file < 0) return;
    this.open(frame);
    this.#select(node); // The source may have opened over it.
  }

  #turnOver() {
    this.#rebuild(null);
    this.#select(this.#graph?.tree.root);
  }

  /**
   * Returns the next sibling or, past the last, the next frame drawn in the row.
   * @param {Graph} graph
   * @param {1 | -1} step
   */
  #beside({ tree, selected }, step) {
    const siblings = selected.parent ? tree.children(selected.parent) : [];
    const row = (this.#rows[selected.depth] ?? []).filter((box) => !box.merged).map((box) => box.node);
    return siblings[siblings.indexOf(selected) + step] ?? (row.includes(selected) ? row[row.indexOf(selected) + step] : null);
  }

  /**
   * Binds an action that needs a graph.
   * @template {Event} E
   * @param {(graph: Graph, event: E) => void} action
   */
  #withGraph(action) {
    return (/** @type {E} */ event) => this.#graph && action(this.#graph, event);
  }

  #listenToKeys() {
    const zoomOut = this.#withGraph(({ zoomed }) => this.#zoom(zoomed.parent));
    const reset = this.#withGraph(({ tree }) => this.#zoom(tree.root));
    const costliest = (/** @type {TreeNode[]} */ nodes) => nodes.reduce((a, b) => (b.value > a.value ? b : a), nodes[0]);
    onKeys(this.#canvas, {
      ArrowUp: this.#withGraph(({ selected }) => this.#select(selected.parent)),
      ArrowDown: this.#withGraph(({ tree, selected }) => this.#select(costliest(tree.children(selected)))),
      ArrowLeft: this.#withGraph((graph) => this.#select(this.#beside(graph, -1))),
      ArrowRight: this.#withGraph((graph) => this.#select(this.#beside(graph, 1))),
      " ": this.#withGraph(({ selected }) => this.#zoom(selected)),
      Enter: this.#withGraph(({ selected }) => this.#openFrame(selected)),
      Backspace: zoomOut,
      Escape: reset,
      Home: reset,
      n: () => this.advance(),
      i: () => {
        this.#invert.checked = !this.#invert.checked;
        this.#turnOver();
      },
    });
    this.#invert.addEventListener("change", () => this.#turnOver());
    for (const [id, action] of Object.entries({ "zoom-out": zoomOut, "zoom-reset": reset })) {
      byId(id, HTMLElement).addEventListener("click", (event) => {
        action(event);
        this.focus(); // The button may now be disabled.
      });
    }
  }

  #listenToPointer() {
    const under = (/** @type {MouseEvent} */ event) => boxAt(this.#rows, event.offsetX, event.offsetY + this.#scroller.scrollTop);
    this.#canvas.addEventListener("click", (event) => {
      const box = under(event);
      if (!box || !this.#graph) return;
      if (box.merged) return this.#selectReadably(mergedNodeAt(this.#graph.tree, box, event.offsetX));
      this.#zoom(box.node);
      if (!event.shiftKey && !event.altKey) this.#openFrame(box.node);
    });
    this.#canvas.addEventListener("mousemove", (event) => this.#hover(under(event), event));
    this.#canvas.addEventListener("mouseleave", (event) => this.#hover(undefined, event));
  }

  /**
   * @param {Box | undefined} box
   * @param {MouseEvent} pointer
   */
  #hover(box, { clientX, clientY }) {
    const tooltip = this.#tooltip;
    tooltip.hidden = !box;
    this.#canvas.classList.toggle("pointing", box !== undefined);
    if (!box || !this.#graph) return;
    tooltip.replaceChildren(...(box.merged ? [`${plural(box.merged, "frame")} too narrow to draw`] : this.#graph.words.describe(box.node)));
    const below = clientY + 18;
    tooltip.style.left = `${Math.max(4, Math.min(clientX + 12, innerWidth - tooltip.offsetWidth - 4))}px`;
    tooltip.style.top = `${below + tooltip.offsetHeight < innerHeight ? below : clientY - tooltip.offsetHeight - 8}px`;
  }
}
