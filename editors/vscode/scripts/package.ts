import { join } from "node:path";

import { extensionRoot, packageExtension, platformTarget, readManifest } from "./vsix";

const vsix = join(extensionRoot, `linecost-${platformTarget()}-${readManifest().version}.vsix`);
await packageExtension(join(extensionRoot, "build"), vsix);
console.log(`Wrote ${vsix}`);
