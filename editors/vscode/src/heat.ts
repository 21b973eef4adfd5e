import type { Annotation } from "./protocol";

/** Hottest first. Each name has a Background and a Mark colour in the manifest. */
export const heatLevels = [
  { name: "hottest", from: 0.6, edgePixels: 4 },
  { name: "hot", from: 0.25, edgePixels: 3 },
  { name: "warm", from: 0.05, edgePixels: 2 },
] as const;

export type HeatLevel = (typeof heatLevels)[number];

/** An edited line has no colour, since its cost may be anything now. */
export function heatLevelOf(annotation: Annotation): HeatLevel | undefined {
  return annotation.outdated ? undefined : heatLevels.find((level) => annotation.heat >= level.from);
}

/** Returns the nearest line with a colour or a hot-line finding, wrapping around the file. */
export function adjacentHotLine(annotations: Annotation[], from: number, direction: 1 | -1): number | undefined {
  const lines = annotations
    .filter((annotation) => annotation.hot === true || heatLevelOf(annotation))
    .map((annotation) => annotation.line)
    .sort((a, b) => (a - b) * direction);
  return lines.find((line) => (line - from) * direction > 0) ?? lines[0];
}
