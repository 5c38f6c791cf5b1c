import { pathToFileURL } from 'node:url';
import { launchBrowser } from './workbench/session.mjs';

/** Generates a canvas in a project and opens its page from `file://`. `noise` collects errors and any other request. */
export async function openCanvasPage(project, spec) {
  project.write('../spec.json', JSON.stringify(spec));
  const { canvas } = JSON.parse(project.ct2('helm-canvas', 'generate', '--spec', '../spec.json', '--json'));
  const url = pathToFileURL(project.path(canvas)).href;
  const browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 1280, height: 1000 } });
  const noise = [];
  page.on('pageerror', (error) => noise.push(error.message));
  page.on('console', (message) => message.type() === 'error' && noise.push(message.text()));
  page.on(
    'request',
    (request) => request.url() !== url && !/^(data|blob):/.test(request.url()) && noise.push(request.url()),
  );
  await page.goto(url);
  return { page, noise, close: () => browser.close() };
}
