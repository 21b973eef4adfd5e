import { FRAME_HEIGHT } from "./layout.js";

/** @import { Data } from "./data.js" */
/** @import { TreeNode } from "./calltree.js" */
/** @import { Box } from "./layout.js" */

/**
 * @typedef {object} Scene
 * @property {Box[][]} rows
 * @property {number} top how far the graph is scrolled
 * @property {TreeNode} zoomed
 * @property {TreeNode | null} selected
 * @property {boolean} searching
 * @property {(node: TreeNode) => string} figure
 */

const STRIP_HEIGHT = 7;
const LABEL_PADDING = 5;
const NARROWEST_LABEL = 28;

/** Draws the flame graph in the colours that the style sheet gives the canvas. */
export class Painter {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Data} data
   */
  constructor(canvas, data) {
    const context = canvas.getContext("2d");
    if (!context) throw new Error("this browser cannot draw on a canvas");
    this.context = context;
    this.data = data;
  }

  /**
   * @param {Scene} scene
   * @param {number} width
   * @param {number} height
   */
  paint(scene, width, height) {
    const { context } = this;
    const { canvas } = context;
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    canvas.style.height = `${height}px`;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.textBaseline = "middle";
    const theme = readTheme(canvas);
    const end = Math.min(scene.rows.length, Math.ceil((scene.top + height) / FRAME_HEIGHT));
    for (let depth = Math.floor(scene.top / FRAME_HEIGHT); depth < end; depth++) {
      for (const box of scene.rows[depth]) this.#box(box, depth * FRAME_HEIGHT - Math.round(scene.top), scene, theme);
    }
  }

  /**
   * @param {Box} box
   * @param {number} y
   * @param {Scene} scene
   * @param {ReturnType<typeof readTheme>} theme
   */
  #box(box, y, scene, theme) {
    const { context } = this;
    const x = Math.round(box.x);
    const width = Math.max(1, Math.round(box.x + box.width) - x - 1);
    const faded = !box.matched && (scene.searching || box.node.depth < scene.zoomed.depth);
    context.globalAlpha = faded ? 0.4 : 1;
    context.fillStyle = box.matched ? theme.match : this.#colour(box, theme);
    // Frames too narrow to tell apart share a low strip.
    context.fillRect(x, y, width, box.merged ? STRIP_HEIGHT : FRAME_HEIGHT - 1);
    context.globalAlpha = 1;
    if (box.matchedWidth) {
      context.fillStyle = theme.match;
      context.fillRect(x, y, Math.min(width, Math.ceil(box.matchedWidth)), STRIP_HEIGHT);
    }
    if (box.merged) return;
    if (theme.outline && width > 3) this.#outline(x, y, width, 1, theme.outline);
    if (box.node === scene.selected) this.#outline(x, y, width, 2, theme.text);
    if (width < NARROWEST_LABEL) return;
    context.font = box.matched ? `bold ${theme.font}` : theme.font;
    context.fillStyle = theme.text;
    this.#label(box.node, x + LABEL_PADDING, y + FRAME_HEIGHT / 2, width - 2 * LABEL_PADDING, scene);
  }

  /**
   * The user's code is warm, and libraries are cool with a hue for each folder.
   * @param {Box} box
   * @param {ReturnType<typeof readTheme>} theme
   */
  #colour(box, theme) {
    const frame = this.data.flame.frames[box.node.frame];
    if (box.merged || frame.file < 0) return theme.neutral;
    const { own, label } = this.data.files[frame.file];
    if (own) return `hsl(${frame.isLine ? 42 : 14 + spread(frame.name, 20)} ${theme.own})`;
    return `hsl(${150 + spread(label.slice(0, label.lastIndexOf("/") + 1), 90)} ${theme.library})`;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} thickness
   * @param {string} colour
   */
  #outline(x, y, width, thickness, colour) {
    this.context.lineWidth = thickness;
    this.context.strokeStyle = colour;
    this.context.strokeRect(x + thickness / 2, y + thickness / 2, width - thickness, FRAME_HEIGHT - 1 - thickness);
  }

  /**
   * Writes the name, and the figure too if there is room.
   * @param {TreeNode} node
   * @param {number} x
   * @param {number} y
   * @param {number} room
   * @param {Scene} scene
   */
  #label(node, x, y, room, scene) {
    const { context } = this;
    const { name, isLine, file } = this.data.flame.frames[node.frame];
    let label = this.#fit(name, room);
    // In a narrow frame, "mallocgc" says more than "runtime.…".
    if (label !== name && !isLine && !this.data.files[file]?.own) label = this.#fit(name.replace(/^\w+\.(?=\w)/, ""), room);
    context.fillText(label, x, y);
    if (label !== name) return;
    const figure = scene.figure(node);
    const figureWidth = context.measureText(figure).width;
    if (context.measureText(name).width + figureWidth + 2 * LABEL_PADDING > room) return;
    context.globalAlpha = 0.8;
    context.fillText(figure, x + room - figureWidth, y);
    context.globalAlpha = 1;
  }

  /**
   * @param {string} name
   * @param {number} room
   */
  #fit(name, room) {
    // No letter is under two pixels wide, so more than this is never worth measuring.
    let kept = Math.min(name.length, Math.ceil(room / 2));
    for (;;) {
      const label = kept === name.length ? name : `${name.slice(0, kept).replace(/[\ud800-\udbff]$/, "")}…`;
      const { width } = this.context.measureText(label);
      if (width <= room || kept <= 0) return label;
      kept = Math.min(kept - 1, Math.floor((kept * room) / width));
    }
  }
}

/** @param {HTMLElement} canvas */
function readTheme(canvas) {
  const style = getComputedStyle(canvas);
  const read = (/** @type {string} */ name) => style.getPropertyValue(`--frame-${name}`).trim();
  return {
    font: `12px ${style.fontFamily}`,
    text: read("text"),
    own: read("own"),
    library: read("library"),
    neutral: read("neutral"),
    match: read("match"),
    outline: read("outline"),
  };
}

/**
 * Hashes text to a number below range.
 * @param {string} text
 * @param {number} range
 */
function spread(text, range) {
  let hash = 0;
  for (let i = Math.max(0, text.length - 32); i < text.length; i++) hash = (hash * 31 + text.charCodeAt(i)) % 65521;
  return hash % range;
}
