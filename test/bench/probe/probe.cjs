// A second extension that tells the benchmark, over loopback, how the extension host is doing.
const fs = require('node:fs');
const http = require('node:http');

const TICK_MS = 5;
const cpuMs = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;

exports.activate = () => {
  let [blockedMs, wall, cpu] = [0, performance.now(), cpuMs()];
  const ticking = setInterval(() => {
    // A gap in which this process was not running at all is the machine's doing.
    blockedMs = Math.max(blockedMs, Math.min(performance.now() - wall - TICK_MS, cpuMs() - cpu));
    [wall, cpu] = [performance.now(), cpuMs()];
  }, TICK_MS);

  const server = http.createServer((request, response) => {
    if (request.url === '/rest') clearInterval(ticking);
    response.end(JSON.stringify({ blockedMs, cpuMs: cpuMs(), mebibytes: process.memoryUsage.rss() / 2 ** 20 }));
    blockedMs = 0;
  });
  server.listen(0, '127.0.0.1', () => fs.writeFileSync(process.env.PROBE_PORT_FILE, String(server.address().port)));
};
