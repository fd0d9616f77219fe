// Locates the native Codex binary of the pinned `@openai/codex` package.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/**
 * The binary itself, not the package's Node launcher, so that a signal sent to it reaches Codex.
 * `npm run test:services -- --codex=<version>` names another project, which holds that version.
 */
export function pinnedCodex(project = process.env.WHEELHOUSE_TEST_CODEX_PROJECT) {
  const require = createRequire(project ? join(project, 'package.json') : import.meta.url);
  const platformPackage = require.resolve(`@openai/codex-${process.platform}-${process.arch}/package.json`);
  const vendor = join(dirname(platformPackage), 'vendor');
  const root = join(vendor, readdirSync(vendor)[0]);
  const { entrypoint, version } = JSON.parse(readFileSync(join(root, 'codex-package.json'), 'utf8'));
  return { path: join(root, entrypoint), version, ripgrep: join(root, 'codex-path', 'rg') };
}
