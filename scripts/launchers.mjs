import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

/** Writes `ct2` and one `ct2-NAME` a command, twice: for the Node on PATH, and for the editor's own. */
export function writeLaunchers(dist) {
  const { COMMAND_NAMES } = createRequire(import.meta.url)(path.join(dist, 'start.js')).load();
  for (const folder of ['bin', 'shims']) fs.mkdirSync(path.join(dist, folder), { recursive: true });

  for (const words of [[], ...COMMAND_NAMES.map((name) => [name])]) {
    const name = ['ct2', ...words].join('-');
    const write = (file, text) => fs.writeFileSync(path.join(dist, file), text, { mode: 0o755 });
    write(`bin/${name}`, `#!/usr/bin/env node\nrequire('../start.js').run(${words.map((word) => `'${word}'`)});\n`);
    write(
      `shims/${name}`,
      `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec "\${CT2_NODE:-node}" "\${0%/*}/../bin/${name}" "$@"\n`,
    );
    write(
      `shims/${name}.cmd`,
      `@setlocal\r\n@set ELECTRON_RUN_AS_NODE=1\r\n@"%CT2_NODE%" "%~dp0..\\bin\\${name}" %*\r\n`,
    );
  }
}
