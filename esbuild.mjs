// Builds dist/. `--production` minifies, `--watch` rebuilds on every change, `--outdir` names another
// folder, and `--no-webview` leaves out what the command line does not need.
import esbuild from 'esbuild';
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import './scripts/generate-protocol.mjs';
import { FORMULA_STYLES } from './scripts/formula-styles.mjs';
import { importVscodeOnce } from './scripts/import-vscode-once.mjs';
import { noticesOf } from './scripts/notices.mjs';

const {
  production,
  watch,
  outdir,
  webview: withWebview,
} = parseArgs({
  allowNegative: true,
  options: {
    production: { type: 'boolean', default: false },
    watch: { type: 'boolean', default: false },
    outdir: { type: 'string', default: 'dist' },
    webview: { type: 'boolean', default: true },
  },
}).values;
const common = { bundle: true, minify: production, sourcemap: !production, logLevel: 'warning' };

/** extension.js starts host/editor.js, and cli.js host/commands.js. Both require host/services.js on first use. */
const host = {
  ...common,
  entryPoints: {
    extension: 'src/extension/start.ts',
    cli: 'src/cli/main.ts',
    'host/commands': 'src/cli/run-command.ts',
    'host/editor': 'src/extension/main.ts',
    'host/services': 'src/services/create-services.ts',
    'host/current-run': 'src/services/gate/current-run.ts',
    'host/profiles': 'src/services/gate/profiles/index.ts',
    'host/check-task': 'src/extension/verification/check-task.ts',
    'host/snapshot-worker': 'src/services/snapshots/snapshot-worker.ts',
  },
  outdir,
  platform: 'node',
  format: 'cjs',
  target: 'node22',
  mainFields: ['module', 'main'],
  // Koffi's two binaries for Windows.
  loader: { '.node': 'copy' },
  assetNames: 'prebuilds/[name]-[hash]',
  plugins: [importVscodeOnce],
};

/** Split, so that KaTeX, the highlighter and each grammar load only when a reply needs them. */
const webview = {
  ...common,
  entryPoints: {
    main: 'src/webview/main.tsx',
    usage: 'src/webview/usage/page/main.tsx',
    attempts: 'src/webview/attempts/main.tsx',
  },
  outdir: `${outdir}/webview`,
  chunkNames: 'chunks/[name]-[hash]',
  format: 'esm',
  splitting: true,
  target: 'chrome130',
  loader: { '.ttf': 'file' },
};

const formulaStyles = { ...common, ...FORMULA_STYLES, outdir: webview.outdir };

const builds = withWebview ? [host, webview, formulaStyles] : [host];

rmSync(outdir, { recursive: true, force: true });
// better-sqlite3 looks for this platform's binary in ../prebuilds, relative to the bundle.
cpSync('node_modules/better-sqlite3/prebuilds', `${outdir}/prebuilds`, { recursive: true });

if (watch) {
  for (const options of builds) {
    const context = await esbuild.context({ ...options, logLevel: 'info' });
    await context.watch();
  }
} else {
  const results = await Promise.all(builds.map((options) => esbuild.build({ ...options, metafile: true })));
  writeFileSync(`${outdir}/THIRD-PARTY-NOTICES.txt`, noticesOf(results.map(({ metafile }) => metafile)));
}
