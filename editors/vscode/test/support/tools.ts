import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export interface Tools {
  /** The conda prefix that holds code-server. */
  codeServer: string;
  chromium: string;
}

function onPath(name: string): string | undefined {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

/** Throws an error that names the first tool that is missing. */
export function findTools(): Tools {
  const codeServer = process.env.LINECOST_TEST_CODE_SERVER;
  if (!codeServer || !existsSync(join(codeServer, "share/code-server"))) {
    throw new Error("LINECOST_TEST_CODE_SERVER must name a conda prefix that holds code-server");
  }
  const chromium = onPath("chromium");
  if (!chromium) {
    throw new Error("chromium is not on PATH");
  }
  for (const name of ["go", "gopls"]) {
    if (!onPath(name)) {
      throw new Error(`${name} is not on PATH`);
    }
  }
  return { codeServer, chromium };
}

/** Under LINECOST_TEST_ALL=1 nothing is skipped, so a missing tool fails the test. */
export function reasonToSkip(): string | false {
  try {
    findTools();
    return false;
  } catch (error) {
    return process.env.LINECOST_TEST_ALL !== "1" && (error as Error).message;
  }
}
