import { element } from "./dom.js";
import { formatCertainty, formatMarked, formatPercent, formatPlace, lineCertainty, shareOf } from "./units.js";

/** @import { Data } from "./data.js" */
/** @import { Tree, TreeNode } from "./calltree.js" */
/** @import { Certainty } from "./units.js" */

/** Puts the nodes of one flame graph into words. */
export class Describer {
  /**
   * @param {Data} data
   * @param {number} metric
   * @param {Tree} tree
   * @param {boolean} inverted
   */
  constructor(data, metric, tree, inverted) {
    this.data = data;
    this.metric = metric;
    this.tree = tree;
    this.inverted = inverted;
    this.fitted = data.flame.graphs[metric].fitted;
    /** The line table's rows that were not got as their metric says, by "file:line". */
    this.exceptions = new Map(
      Object.keys({ ...data.lines.basis, ...data.lines.swamped })
        .map(Number)
        .map((row) => [`${data.lines.file[row]}:${data.lines.line[row]}`, row]),
    );
  }

  /**
   * Returns a node's value and share, such as "~12.4 ms 61%".
   * @param {TreeNode} node
   */
  figure(node) {
    return this.amount(node.value, this.#certainty(node));
  }

  /**
   * @param {number} value
   * @param {Certainty} certainty by default, that of a sum over any frames
   */
  amount(value, certainty = this.#mixedCertainty()) {
    const share = formatPercent(shareOf(value, this.tree.root.value));
    return `${formatMarked(value, this.data.metrics[this.metric], certainty)} ${share}`;
  }

  /**
   * Returns a node's name, cost and place.
   * @param {TreeNode} node
   */
  describe(node) {
    const frame = this.data.flame.frames[node.frame];
    const metric = this.data.metrics[this.metric];
    const certainty = this.#certainty(node);
    let cost = `${this.figure(node)} of ${metric.name}, ${formatCertainty(certainty)}`;
    const children = this.inverted ? [] : this.tree.children(node);
    const self = children.reduce((rest, child) => rest - child.value, node.value);
    if (children.length > 0 && self > 0) {
      cost += `; self ${formatMarked(self, metric, node.parent ? this.#mixedCertainty() : certainty)}`;
    }
    return [element("b", "", frame.name), " ", element("span", "", cost), " ", element("span", "place", formatPlace(this.data, frame))];
  }

  /** @param {TreeNode} node */
  #certainty(node) {
    const { isLine, file, line } = this.data.flame.frames[node.frame];
    if (this.fitted && node.depth > (this.inverted ? 0 : 1)) return this.#mixedCertainty();
    const row = isLine ? this.exceptions.get(`${file}:${line}`) : undefined;
    return row === undefined ? this.data.metrics[this.metric] : lineCertainty(this.data, row, this.metric);
  }

  /** @returns {Certainty} */
  #mixedCertainty() {
    return this.fitted ? { basis: "sampled" } : this.data.metrics[this.metric];
  }
}
