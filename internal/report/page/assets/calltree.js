// The two ways to read the call tree. Both make a node only when it is asked for,
// so a picture costs what it shows and not what the session holds.

/** @import { Flame } from "./data.js" */

/**
 * @typedef {object} TreeNode
 * @property {number} frame
 * @property {number} value
 * @property {number} depth
 * @property {TreeNode | null} parent
 * @property {TreeNode[] | null} children null until they are asked for
 * @property {number} start top-down, its node in Calls; inverted, its first stack
 * @property {number} end inverted, one past its last stack
 */

/** @typedef {TopDownTree | InvertedTree} Tree */

/** The session's call tree, linked both ways. */
export class Calls {
  /** @param {Flame} flame */
  constructor(flame) {
    const count = flame.up.length;
    this.flame = flame;
    this.parent = new Int32Array(count);
    // Node 0 is nobody's child, so 0 ends a list.
    this.firstChild = new Int32Array(count);
    this.nextSibling = new Int32Array(count);
    for (let node = count - 1; node > 0; node--) {
      const parent = node - flame.up[node];
      this.parent[node] = parent;
      this.nextSibling[node] = this.firstChild[parent];
      this.firstChild[parent] = node;
    }
  }
}

/** Where the frames that a search found lie. */
export class Matches {
  /**
   * @param {Calls} calls
   * @param {boolean[]} frames whether each frame matches
   */
  constructor({ flame, parent }, frames) {
    this.frames = frames;
    this.atOrAbove = new Uint8Array(parent.length);
    this.atOrBelow = new Uint8Array(parent.length);
    for (let node = 1; node < parent.length; node++) {
      this.atOrBelow[node] = frames[flame.frame[node]] ? 1 : 0;
      this.atOrAbove[node] = this.atOrBelow[node] | this.atOrAbove[parent[node]];
    }
    for (let node = parent.length - 1; node > 0; node--) this.atOrBelow[parent[node]] |= this.atOrBelow[node];
    this.leaves = flame.leaves;
  }

  /**
   * Sums the stacks that hold a match, each once.
   * @param {number[]} values
   */
  cost(values) {
    return values.reduce((sum, value, leaf) => sum + Math.max(0, value) * this.atOrAbove[this.leaves[leaf]], 0);
  }
}

/** Callers above what they call. */
export class TopDownTree {
  /**
   * @param {Calls} calls
   * @param {number[]} values of the leaves
   */
  constructor(calls, values) {
    const { flame, parent } = calls;
    this.calls = calls;
    this.totals = new Float64Array(parent.length);
    values.forEach((value, leaf) => (this.totals[flame.leaves[leaf]] = Math.max(0, value)));
    for (let node = parent.length - 1; node > 0; node--) this.totals[parent[node]] += this.totals[node];
    const root = flame.focused ? 1 : 0;
    this.root = treeNode(null, flame.frame[root], this.totals[root], root, root);
  }

  /**
   * Lines are in source order, and functions costliest first.
   * @param {TreeNode} node
   */
  children(node) {
    if (node.children) return node.children;
    const { flame, firstChild, nextSibling } = this.calls;
    const children = [];
    for (let child = firstChild[node.start]; child !== 0; child = nextSibling[child]) {
      if (this.totals[child] > 0) children.push(treeNode(node, flame.frame[child], this.totals[child], child, child));
    }
    const line = (/** @type {TreeNode} */ { frame }) => (flame.frames[frame].isLine ? flame.frames[frame].line : 0);
    return (node.children = children.sort((a, b) => line(a) - line(b) || b.value - a.value));
  }

  /**
   * @param {TreeNode} node
   * @param {Matches} matches
   */
  leadsTo(node, matches) {
    return matches.atOrBelow[node.start] === 1;
  }
}

/** Where the cost was spent, above its callers. */
export class InvertedTree {
  /**
   * @param {Calls} calls
   * @param {number[]} values of the leaves
   */
  constructor(calls, values) {
    this.calls = calls;
    this.values = values;
    // A node owns a range of stacks, which are indexes of leaves. Each has a
    // cursor in the call tree, which climbs as the node's children are made.
    this.stacks = Int32Array.from(values.keys()).filter((leaf) => values[leaf] > 0);
    this.cursors = Int32Array.from(calls.flame.leaves);
    const total = this.stacks.reduce((sum, stack) => sum + values[stack], 0);
    this.root = treeNode(null, 0, total, 0, this.stacks.length);
  }

  /** @param {TreeNode} node */
  children(node) {
    if (node.children) return node.children;
    const { flame, parent } = this.calls;
    /** @type {Map<number, number[]>} */
    const byFrame = new Map();
    /** @type {number[]} */
    const ended = [];
    for (const stack of this.stacks.subarray(node.start, node.end)) {
      const cursor = this.cursors[stack];
      const group = cursor === 0 ? ended : byFrame.get(flame.frame[cursor]);
      if (group) group.push(stack);
      else byFrame.set(flame.frame[cursor], [stack]);
      this.cursors[stack] = parent[cursor];
    }
    this.stacks.set(ended, node.start);
    let start = node.start + ended.length;
    const children = [];
    for (const [frame, stacks] of byFrame) {
      const value = stacks.reduce((sum, stack) => sum + this.values[stack], 0);
      this.stacks.set(stacks, start);
      children.push(treeNode(node, frame, value, start, start + stacks.length));
      start += stacks.length;
    }
    return (node.children = children.sort((a, b) => b.value - a.value));
  }

  /**
   * This is exact only where no ancestor of the node matches.
   * @param {TreeNode} node
   * @param {Matches} matches
   */
  leadsTo(node, matches) {
    for (let i = node.start; i < node.end; i++) {
      if (matches.atOrAbove[this.calls.flame.leaves[this.stacks[i]]]) return true;
    }
    return false;
  }
}

/**
 * Yields the outermost matching nodes, from left to right.
 * @param {Tree} tree
 * @param {Matches} matches
 */
export function* matchingNodes(tree, matches) {
  const pending = [tree.root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (matches.frames[node.frame]) {
      yield node;
    } else if (tree.leadsTo(node, matches)) {
      const children = tree.children(node);
      for (let i = children.length - 1; i >= 0; i--) pending.push(children[i]);
    }
  }
}

/**
 * Returns the nodes from the root to this one.
 * @param {TreeNode} node
 */
export function pathTo(node) {
  const path = [node];
  for (let above = node.parent; above; above = above.parent) path.push(above);
  return path.reverse();
}

/**
 * Follows the path to another tree's node as far as this tree has it.
 * @param {Tree} tree
 * @param {TreeNode} other
 */
export function counterpart(tree, other) {
  let node = tree.root;
  for (const { frame } of pathTo(other).slice(1)) {
    const child = tree.children(node).find((candidate) => candidate.frame === frame);
    if (!child) break;
    node = child;
  }
  return node;
}

/**
 * @param {TreeNode | null} parent
 * @param {number} frame
 * @param {number} value
 * @param {number} start
 * @param {number} end
 * @returns {TreeNode}
 */
function treeNode(parent, frame, value, start, end) {
  return { frame, value, depth: parent ? parent.depth + 1 : 0, parent, children: null, start, end };
}
