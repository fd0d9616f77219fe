import { readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pinnedCodex } from '../../scripts/pinned-codex.mjs';
import { tempDir } from './temp';

/** Codex reads an administrator's requirements only from /etc, and only Linux can give a process a private /etc. */
export const describeOnLinux = process.platform === 'linux' ? describe : describe.skip;

/** Settings under which Codex, and nothing else on the machine, finds these requirements. */
export function underRequirements(toml: string) {
  const folder = tempDir();
  writeFileSync(join(folder, 'requirements.toml'), toml);
  const bwrap = join(dirname(pinnedCodex().path), '..', 'codex-resources', 'bwrap');
  const others = readdirSync('/etc').filter((name) => name !== 'codex');
  const etc = others.flatMap((name) => ['--ro-bind-try', `/etc/${name}`, `/etc/${name}`]);
  const wrapper = [bwrap, '--dev-bind', '/', '/', '--tmpfs', '/etc', ...etc, '--bind', folder, '/etc/codex'];
  return { settings: () => ({ wrapper }) };
}

/** A fake bubblewrap for PATH that cannot create namespaces, as in many containers. */
export const BROKEN_BWRAP = `#!/bin/sh
case "$1" in --help | --version) echo --argv0 --perms --as-pid-1 --ro-bind-fd; exit ;; esac
echo 'bwrap: No permissions to create new namespace' >&2
exit 1
`;
