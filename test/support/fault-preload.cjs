// Makes the nth change to a file go wrong. Load it with `node --require` and FAULT set to `mode:n`, or call `arm`.
//   kill   ends the process there
//   full   fails that operation with ENOSPC, and every later one that needs space
//   error  fails that one operation with EIO
const fs = require('node:fs');

const { existsSync } = fs;
const always = () => true;
const opensToWrite = (_, flags = 'r') => (typeof flags === 'number' ? flags & fs.constants.O_CREAT : flags !== 'r');

/** By function: whether a call changes anything. */
const NEED_SPACE = {
  writeFileSync: always,
  appendFileSync: always,
  writeSync: (descriptor) => descriptor > 2,
  openSync: opensToWrite,
  fsyncSync: always,
  copyFileSync: always,
  cpSync: always,
  linkSync: always,
  renameSync: always,
  mkdirSync: (folder) => !existsSync(folder),
};
const NEED_NONE = { chmodSync: always, rmSync: existsSync, rmdirSync: existsSync, unlinkSync: existsSync };
const ERRORS = { full: ['ENOSPC', 'no space left on device'], error: ['EIO', 'i/o error'] };

let fault;
let nested = false;

/** A write rarely stops before its first byte. Returns the text that got through. */
function tear(name, real, [file, content, options]) {
  const half = (whole) => whole.slice(0, whole.length / 2);
  if (name === 'copyFileSync' || name === 'cpSync') fs.writeFileSync(content, half(fs.readFileSync(file)));
  if (name !== 'writeFileSync' && name !== 'appendFileSync') return '';
  real(file, half(content), options);
  return typeof file === 'number' ? String(half(content)) : '';
}

function disturb(name, real, args) {
  const { mode, at } = fault;
  const isStruck = ++fault.count === at;
  if (!isStruck && (mode !== 'full' || fault.count < at)) return real(...args);
  const torn = tear(name, real, args);
  if (isStruck) fs.writeSync(2, `fault at ${JSON.stringify({ name, file: String(args[0]), torn })}\n`);
  if (mode === 'kill') process.kill(process.pid, 'SIGKILL');
  const [code, text] = ERRORS[mode];
  throw Object.assign(new Error(`${code}: ${text}, ${name}`), { code });
}

for (const [name, changes] of Object.entries({ ...NEED_SPACE, ...NEED_NONE })) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (!fault || nested || (fault.mode === 'full' && name in NEED_NONE) || !changes(...args)) return real(...args);
    nested = true;
    try {
      return disturb(name, real, args);
    } finally {
      nested = false;
    }
  };
}

/** Returns a function that ends the fault, and says how many operations it saw. */
exports.arm = (description) => {
  const [mode, at] = description.split(':');
  const armed = (fault = { mode, at: Number(at), count: 0 });
  return () => {
    fault = undefined;
    return armed.count;
  };
};

if (process.env.FAULT) exports.arm(process.env.FAULT);
// The checks that a command runs are not under test.
delete process.env.FAULT;
