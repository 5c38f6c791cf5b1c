import fs from 'node:fs';
import path from 'node:path';
import { sha256 } from '../../ledger/text/stamps';
import type { CanvasProposal } from './token';

/** Both doors are bundled into the folder that holds `webview/`. */
const bundled = (name: string): string => fs.readFileSync(path.join(__dirname, 'webview', name), 'utf8');

const asScriptData = (value: unknown): string =>
  JSON.stringify(value).replace(
    /[<>&\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

const allowed = (source: string): string => `'sha256-${Buffer.from(sha256(source), 'hex').toString('base64')}'`;

/** The editor's canvas with everything inlined, so that it works from `file://`. Its policy lets it load nothing. */
export function renderPage(proposal: CanvasProposal): string {
  const data = `window.CANVAS=${asScriptData(proposal)};`;
  const script = bundled('canvas.js').replaceAll('<!--', '\\x3C!--');
  const policy = `default-src 'none'; script-src ${allowed(data)} ${allowed(script)}; style-src 'unsafe-inline'; font-src data:`;
  return `<!DOCTYPE html>
<html lang="en" class="standalone">
<head>
<meta charset="UTF-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Helm Canvas</title>
<script>${data}</script>
<style>${bundled('canvas.css')}</style>
</head>
<body>
<div id="root" data-canvas="page"></div>
<script>${script}</script>
</body>
</html>
`;
}
