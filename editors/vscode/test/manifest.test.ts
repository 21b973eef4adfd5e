import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import manifest from "../package.json";
import { repositoryRoot } from "../scripts/vsix";
import { heatLevels } from "../src/heat";
import { clientOnlyKeys } from "../src/settings";

const read = (path: string) => readFileSync(join(repositoryRoot, path), "utf8");
const captures = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map((match) => match[1] ?? "");

const declared = Object.entries(manifest.contributes.configuration.properties).map(([name, setting]) => ({
  key: name.replace("linecost.", ""),
  ...setting,
}));
const forServer = declared.filter(({ key }) => !clientOnlyKeys.includes(key));

// The server prints neither its keys nor its defaults, so these two read its source.
test("the settings are the server's that have an effect", () => {
  const effective = captures(read("internal/config/settings.go"), /\{key: "(\w+)",(?!.*dormant: true)/g);
  assert.deepEqual(forServer.map(({ key }) => key).sort(), effective.sort());
});

test("the settings' defaults are the server's", () => {
  const source = read("internal/config/config.go");
  const literal = /func Default\(\) Config \{([^]*?)\n\}/.exec(source)?.[1] ?? "";
  const evaluate = (expression: string): unknown => {
    const constant = new RegExp(`^\\s*${expression.replace(/\W/g, "\\$&")}\\s*= (".*")$`, "m").exec(source)?.[1];
    return JSON.parse(constant ?? expression.replace(/^(\d+) \* time\.Minute$/, '"$1m"'));
  };
  const zeroValues: Record<string, unknown> = { boolean: false, string: "", array: [], object: {} };
  for (const { key, type, default: value } of forServer) {
    const expression = new RegExp(`^\\s*${key.replaceAll("_", "")}:\\s*(.*),$`, "im").exec(literal)?.[1];
    assert.deepEqual(value, expression ? evaluate(expression) : zeroValues[type], key);
  }
});

test("every setting and command is described, and in the manual", () => {
  const manual = read("docs/vscode.md");
  for (const { key, markdownDescription } of declared) {
    assert.match(markdownDescription, /\w.*\.$/, key);
    assert.ok(manual.includes(`\`linecost.${key}\``), `the manual lacks linecost.${key}`);
  }
  for (const { title } of manifest.contributes.commands) {
    assert.ok(manual.includes(title), `the manual lacks ${title}`);
  }
});

test("every command has a handler", () => {
  const handlers = captures(read("editors/vscode/src/commands.ts"), /^ {4}(\w+): \(/gm);
  for (const { command } of manifest.contributes.commands) {
    assert.ok(handlers.includes(command.replace("linecost.", "")), command);
  }
});

test("every heat level has its colours", () => {
  assert.deepEqual(
    manifest.contributes.colors.map(({ id }) => id).sort(),
    heatLevels.flatMap(({ name }) => [`linecost.${name}Background`, `linecost.${name}Mark`]).sort(),
  );
});

test("it runs where the code is, and a workspace cannot choose the binary", () => {
  assert.deepEqual(manifest.extensionKind, ["workspace"]);
  assert.equal(declared.find(({ key }) => key === "server_path")?.scope, "machine");
});
