import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';
import type * as z from 'zod/mini';
import type { Ledger } from '../../ledger/reader/ledger';
import { showFailure } from '../ui/failures';
import { log } from '../ui/log';

/** Fills a webview with one of our bundles, under a policy that allows nothing else. */
function loadPage(
  webview: vscode.Webview,
  extensionUri: vscode.Uri,
  bundle: string,
  title: string,
  root: string,
): void {
  const folder = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
  const urlOf = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(folder, file)).toString();
  const nonce = randomBytes(16).toString('base64');
  const policy = `default-src 'none'; style-src ${webview.cspSource} 'nonce-${nonce}'; script-src 'nonce-${nonce}'; font-src ${webview.cspSource} data:`;

  webview.options = { enableScripts: true, localResourceRoots: [folder] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="UTF-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta property="csp-nonce" content="${nonce}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title}</title>
    <link rel="stylesheet" href="${urlOf(`${bundle}.css`)}">
  </head>
  <body>
    <div id="root" ${root}></div>
    <script nonce="${nonce}" src="${urlOf(`${bundle}.js`)}"></script>
  </body>
</html>`;
}

/** A page's line to its webview, in the sidebar or an editor. */
export interface PageView<Outgoing> {
  readonly visible: boolean;
  post(message: Outgoing): void;
  /** Absent in the sidebar. */
  readonly panel?: vscode.WebviewPanel;
}

/** The extension's side of one page. */
export interface Page<Incoming> extends vscode.Disposable {
  receive(message: Incoming): unknown;
  /** For the lines that a refusal names. */
  readonly ledger?: Ledger;
}

export interface PageKind<Incoming> {
  /** Names its script, its style sheet and its root's `data-` attribute. */
  bundle: string;
  title: string;
  messages: z.ZodMiniType<Incoming>;
}

/** Runs a page for as long as its webview lasts. The page keeps `address`, by which it is found after a reload. */
export function hostPage<Incoming, Outgoing>(
  extensionUri: vscode.Uri,
  view: vscode.WebviewView | vscode.WebviewPanel,
  { bundle, title, messages }: PageKind<Incoming>,
  open: (view: PageView<Outgoing>) => Page<Incoming>,
  address?: object,
): void {
  const { webview } = view;
  const page = open({
    get visible() {
      return view.visible;
    },
    panel: 'reveal' in view ? view : undefined,
    post: (message) => void webview.postMessage(message),
  });
  const listener = webview.onDidReceiveMessage(async (unchecked) => {
    const { data: message } = messages.safeParse(unchecked);
    if (!message) return log.warn(`${title} sent a message of an unknown shape.`);
    try {
      await page.receive(message);
    } catch (error) {
      showFailure(error, page.ledger);
    }
  });
  view.onDidDispose(() => void vscode.Disposable.from(listener, page).dispose());
  const root = address ? `"editor" data-address="${encodeURIComponent(JSON.stringify(address))}"` : '"sidebar"';
  loadPage(webview, extensionUri, bundle, title, `data-${bundle}=${root}`);
}
