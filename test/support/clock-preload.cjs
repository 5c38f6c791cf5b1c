// Sets a process's clock to TEST_CLOCK_MS when it starts. It runs on from there, so time limits still end.
// Once the file TEST_CLOCK_JUMP exists, an hour passes at once, so that no test has to wait for a limit or race it.
const fs = require('node:fs');

const HOUR_MS = 3_600_000;
const { TEST_CLOCK_MS, TEST_CLOCK_JUMP } = process.env;
const { now } = Date;
let shift = Number(TEST_CLOCK_MS) - now();

Date.now = () => now() + shift;
globalThis.Date = new Proxy(Date, {
  construct: (RealDate, args) => new RealDate(...(args.length > 0 ? args : [Date.now()])),
});

if (TEST_CLOCK_JUMP) {
  // The checks and agents that it starts keep the real time.
  delete process.env.NODE_OPTIONS;
  const { setTimeout, clearTimeout } = globalThis;
  const pending = new Map();
  globalThis.setTimeout = (action, milliseconds, ...args) => {
    const fire = () => pending.delete(timer) && action(...args);
    const timer = setTimeout(fire, milliseconds);
    pending.set(timer, { fire, milliseconds });
    return timer;
  };
  globalThis.clearTimeout = (timer) => [pending.delete(timer), clearTimeout(timer)];
  const watch = setInterval(() => {
    if (!fs.existsSync(TEST_CLOCK_JUMP)) return;
    clearInterval(watch);
    shift += HOUR_MS;
    for (const [timer, { fire }] of [...pending].filter(([, each]) => each.milliseconds <= HOUR_MS)) {
      clearTimeout(timer);
      fire();
    }
  }, 10).unref();
}
