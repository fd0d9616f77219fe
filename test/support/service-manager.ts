// Stands in for systemctl and launchctl, so that no test reaches the machine's own service manager.
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { writeFiles } from './codex-fixture';
import { tempDir } from './temp';

const TOOL = `#!/bin/sh
here=$(dirname "$0")
echo "$*" >> "$here/calls"
if [ -f "$here/refusal" ]; then cat "$here/refusal" >&2; exit 1; fi
case "$*" in
  *show*) echo running ;;
  print*) echo 'state = running' ;;
esac
`;

export function createServiceManager() {
  const folder = tempDir();
  writeFiles(folder, { systemctl: TOOL, launchctl: TOOL }, 0o700);
  const calls = join(folder, 'calls');
  return {
    env: { PATH: `${folder}${delimiter}${process.env.PATH}` },
    /** The arguments of each call so far. */
    calls: () => (existsSync(calls) ? readFileSync(calls, 'utf8').trim().split('\n') : []),
    refuse: (reason: string) => writeFiles(folder, { refusal: reason }),
  };
}
