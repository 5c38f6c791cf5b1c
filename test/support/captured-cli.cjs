// The built CLI, with its output caught, for a thread or a process that runs many commands.
const fs = require('node:fs');
const { load } = require('../../dist/start.js');

let output;
for (const stream of ['stdout', 'stderr']) process[stream].write = (text) => Boolean((output[stream] += text));
const { writeSync } = fs;
fs.writeSync = (descriptor, data, ...rest) => {
  if (descriptor > 2) return writeSync(descriptor, data, ...rest);
  output[descriptor === 1 ? 'stdout' : 'stderr'] += data;
  return Buffer.byteLength(data);
};

/** A CLI that has just been loaded remembers nothing of earlier commands. */
exports.load = load;

exports.run = async (cli, args) => {
  process.argv = [process.execPath, 'ct2', ...args];
  process.exitCode = 0;
  process.stdout.removeAllListeners('error');
  output = { stdout: '', stderr: '' };
  await cli.main();
  return { ...output, code: process.exitCode };
};
