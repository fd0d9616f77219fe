// Writes the app-server's TypeScript bindings, as the pinned Codex describes them.
import { execaSync } from 'execa';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pinnedCodex } from './pinned-codex.mjs';

const root = join(import.meta.dirname, '..');
const out = join(root, 'src', 'services', 'codex', 'protocol', 'generated');
const codex = pinnedCodex(root);
const stamp = join(out, `version-${codex.version}`);

if (!existsSync(stamp)) {
  // A separate Codex home keeps the contributor's Codex settings out of the result.
  const home = join(root, '.cache', 'generate-home');
  mkdirSync(home, { recursive: true });
  rmSync(out, { recursive: true, force: true });
  execaSync(codex.path, ['app-server', 'generate-ts', '--experimental', '--out', out], {
    env: { CODEX_HOME: home },
  });
  writeFileSync(stamp, '');
}
