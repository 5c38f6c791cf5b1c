// Sets a process's clock to TEST_CLOCK_MS when it starts. It runs on from there, so time limits still end.
const { now } = Date;
const shift = Number(process.env.TEST_CLOCK_MS) - now();

Date.now = () => now() + shift;
globalThis.Date = new Proxy(Date, {
  construct: (RealDate, args) => new RealDate(...(args.length > 0 ? args : [Date.now()])),
});
