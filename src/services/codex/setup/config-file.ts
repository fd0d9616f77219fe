import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile, resolveWriteTarget } from '../../platform/files/atomic-write';
import { formatToml, parseToml, type TomlTable } from '../../platform/files/toml-table';

const HEADER = `# Codex settings for Wheelhouse. After an edit, run "Wheelhouse: Reconnect to Codex".
# Changes to the config.toml of your own Codex home are merged into this file.

`;
const OUR_COMMENTS = /^# (Codex settings for Wheelhouse|Changes to the config\.toml).*/gm;

export function configFile(home: string): string {
  return join(home, 'config.toml');
}

/** Returns undefined if the file is missing. Throws a `TomlError` on bad syntax. */
export function readToml(file: string): TomlTable | undefined {
  return existsSync(file) ? parseToml(readFileSync(file)) : undefined;
}

/** Rewriting drops comments, so a file with comments other than ours is first backed up beside it. */
export function rewriteConfig(home: string, config: TomlTable): void {
  const file = configFile(home);
  const old = existsSync(file) ? readFileSync(file, 'utf8') : '';
  if (/(^|\s)#/.test(old.replace(OUR_COMMENTS, '')))
    replaceFile(`${resolveWriteTarget(file)}.${Date.now()}.bak`, old);
  replaceFile(file, HEADER + formatToml(config));
}
