import { pathTo } from "./calltree.js";

/** @import { Matches, Tree, TreeNode } from "./calltree.js" */

/**
 * @typedef {object} Box
 * @property {TreeNode} node
 * @property {number} x
 * @property {number} width
 * @property {number} merged how many frames too narrow to draw it stands for, from node on; else 0
 * @property {boolean} matched
 * @property {number} [matchedWidth] how much of a merged box leads to a match
 * @property {boolean} underMatch
 */

export const FRAME_HEIGHT = 20;
const NARROWEST_FRAME = 2;

/**
 * Places the zoomed node, its ancestors and its descendants, row by row.
 * @param {Tree} tree
 * @param {TreeNode} zoomed
 * @param {number} width
 * @param {Matches | null} matches
 * @returns {Box[][]}
 */
export function layOut(tree, zoomed, width, matches) {
  let underMatch = false;
  const rows = pathTo(zoomed).map((node) => {
    const matched = matches?.frames[node.frame] ?? false;
    underMatch ||= matched;
    return [{ node, x: 0, width, merged: 0, matched, underMatch }];
  });
  for (;;) {
    /** @type {Box[]} */
    const row = [];
    for (const box of rows[rows.length - 1]) {
      if (box.merged === 0) placeChildren(tree, box, width / zoomed.value, matches, row);
    }
    if (row.length === 0) return rows;
    rows.push(row);
  }
}

/**
 * @param {Tree} tree
 * @param {Box} parent
 * @param {number} scale pixels for each unit of cost
 * @param {Matches | null} matches
 * @param {Box[]} row
 */
function placeChildren(tree, parent, scale, matches, row) {
  let x = parent.x;
  /** @type {Box | null} */
  let narrow = null;
  for (const node of tree.children(parent.node)) {
    const width = node.value * scale;
    const matched = matches?.frames[node.frame] ?? false;
    if (width >= NARROWEST_FRAME) {
      narrow = null;
      row.push({ node, x, width, merged: 0, matched, underMatch: matched || parent.underMatch });
    } else {
      if (!narrow) row.push((narrow = { node, x, width: 0, merged: 0, matched: false, underMatch: parent.underMatch }));
      narrow.width += width;
      narrow.merged++;
      if (matches && !parent.underMatch && tree.leadsTo(node, matches)) narrow.matchedWidth = (narrow.matchedWidth ?? 0) + width;
    }
    x += width;
  }
}

/**
 * @param {Box[][]} rows
 * @param {number} x
 * @param {number} y
 */
export function boxAt(rows, x, y) {
  return rows[Math.floor(y / FRAME_HEIGHT)]?.find((box) => box.x <= x && x < box.x + box.width);
}

/**
 * Returns the frame of a merged box that lies at x.
 * @param {Tree} tree
 * @param {Box} box
 * @param {number} x
 */
export function mergedNodeAt(tree, box, x) {
  const siblings = box.node.parent ? tree.children(box.node.parent) : [];
  const first = siblings.indexOf(box.node);
  const nodes = siblings.slice(first, first + box.merged);
  let ahead = ((x - box.x) / box.width) * nodes.reduce((sum, node) => sum + node.value, 0);
  return nodes.find((node) => (ahead -= node.value) < 0) ?? box.node;
}

/**
 * Returns the zoom nearest to the present one at which a node can be seen.
 * @param {TreeNode} node
 * @param {TreeNode} zoomed
 * @param {number} width of the graph
 * @param {number} least the width that the node needs
 */
export function zoomToShow(node, zoomed, width, least = 3 * NARROWEST_FRAME) {
  const path = pathTo(node);
  const zoomPath = pathTo(zoomed);
  if (zoomPath[node.depth] === node) return zoomed;
  const shared = path.filter((step, depth) => zoomPath[depth] === step).length;
  return path.slice(shared - 1).find((step) => (node.value / step.value) * width >= least) ?? node;
}
