/** @import { Data, Place } from "./data.js" */

/**
 * Returns a way to open a place in the editor, or null in a browser.
 * @param {Data} data
 * @returns {((place: Place) => void) | null}
 */
export function connectEditor(data) {
  if (typeof acquireVsCodeApi !== "function") return null;
  const editor = acquireVsCodeApi();
  return ({ file, line }) => editor.postMessage({ type: "open", file: data.files[file].path, line: Math.max(1, line) });
}

/**
 * VS Code changes the body's classes and the root's variables; a browser, a media query.
 * @param {() => void} changed
 */
export function onThemeChange(changed) {
  const observer = new MutationObserver(changed);
  observer.observe(document.body, { attributeFilter: ["class"] });
  observer.observe(document.documentElement, { attributeFilter: ["style"] });
  for (const query of ["(prefers-color-scheme: dark)", "(forced-colors: active)"]) {
    matchMedia(query).addEventListener("change", changed);
  }
}
