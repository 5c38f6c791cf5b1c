import fs from 'node:fs';
import path from 'node:path';

/** What an output channel has written, from the files behind it. Each reload of the window starts another file. */
export function readChannel(profile, channel) {
  if (!fs.existsSync(profile.logs)) return '';
  return fs
    .readdirSync(profile.logs, { recursive: true })
    .filter((file) => path.basename(file).replace(/^\d+-/, '') === `${channel}.log`)
    .sort()
    .map((file) => fs.readFileSync(path.join(profile.logs, file), 'utf8'))
    .join('');
}
