// Loaded with `node --require`. It makes the nth change to a file go wrong: FAULT is `kill:n` or `full:n`.
// `kill` ends the process there. `full` fails that operation and every later one that needs space.
const fs = require('node:fs');

const [mode, at] = process.env.FAULT.split(':');
const { writeFileSync, writeSync } = fs;
const NEED_SPACE = ['writeFileSync', 'appendFileSync', 'copyFileSync', 'linkSync', 'renameSync'];
let count = 0;
let nested = false;

function strike(name, [file, content, options]) {
  writeSync(2, `fault at ${name}\n`);
  // A write rarely stops before its first byte.
  if (name === 'writeFileSync') writeFileSync(file, content.slice(0, content.length / 2), options);
  if (mode === 'kill') process.kill(process.pid, 'SIGKILL');
}

for (const name of mode === 'kill' ? [...NEED_SPACE, 'rmSync', 'unlinkSync'] : NEED_SPACE) {
  const real = fs[name];
  fs[name] = (...args) => {
    // Dying before a staged file is tidied away is the same as dying at the next operation.
    if (nested || (name === 'rmSync' && args[0].endsWith('.staged'))) return real(...args);
    nested = true;
    try {
      if (++count === Number(at)) strike(name, args);
      if (count < Number(at)) return real(...args);
      throw Object.assign(new Error(`ENOSPC: no space left on device, ${name}`), { code: 'ENOSPC' });
    } finally {
      nested = false;
    }
  };
}
