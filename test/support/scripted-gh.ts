import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from './codex-fixture';
import { tempDir } from './temp';

export const PULL_REQUEST_URL = 'https://github.example/ada/sum/pull/7';

const SCRIPT = `#!/bin/sh
test "$1 $2" = "pr create" || exit 0
printf %s "$*" > "$0.args"
cat > "$0.input"
test -s "$0.error" && { cat "$0.error" >&2; exit 1; }
echo ${PULL_REQUEST_URL}
`;

/** A stand-in for the GitHub CLI, which records its last `pr create`. Put `folder` on PATH. */
export function installGh() {
  const folder = tempDir();
  writeFiles(folder, { gh: SCRIPT }, 0o755);
  return {
    folder,
    args: () => readFileSync(join(folder, 'gh.args'), 'utf8'),
    input: () => readFileSync(join(folder, 'gh.input'), 'utf8'),
    /** An empty message lets it succeed again. */
    failWith: (message: string) => writeFiles(folder, { 'gh.error': message }),
  };
}
