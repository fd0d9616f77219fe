import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { DataFolder } from '../../services/platform/files/data-folder';

export type PageLocation = 'view' | 'tab';

const TITLES = { main: 'Wheelhouse chat', usage: 'Wheelhouse usage', attempts: 'Wheelhouse attempts' };

/** Loads a page into a webview. Nothing runs but our script, and nothing is fetched from any host. */
export function loadPage(
  webview: vscode.Webview,
  extensionUri: vscode.Uri,
  place: PageLocation,
  entry: keyof typeof TITLES = 'main',
): void {
  const root = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
  const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(root, name)).toString();
  const images = vscode.Uri.file(DataFolder.imagesIn(process.env, homedir()));
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource} 'nonce-${nonce}'`,
    `font-src ${webview.cspSource}`,
    `img-src data: ${webview.cspSource}`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  webview.options = { enableScripts: true, localResourceRoots: [root, images] };
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}" />
    <meta property="csp-nonce" content="${nonce}" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>${TITLES[entry]}</title>
    <link rel="stylesheet" href="${asset(`${entry}.css`)}" />
  </head>
  <body data-place="${place}" data-images="${webview.asWebviewUri(images).toString()}">
    <div id="root"></div>
    <script type="module" nonce="${nonce}" src="${asset(`${entry}.js`)}"></script>
  </body>
</html>`;
}
