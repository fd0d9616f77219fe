// Records what a check fetches with curl or wget. Its output may not show that: `curl -s … | sh` fails silently.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { findCommand } from '../../platform/process/programs';
import { quoteForSh } from '../../platform/process/quoting';
import { withoutWorkingFolder } from '../../platform/process/search-path';

export const DOWNLOADERS = ['curl', 'wget'];
/** The wrappers are shell scripts. */
export const RECORDS_DOWNLOADS = process.platform !== 'win32';

export interface DownloadLog {
  /** Variables for the check, which put the wrappers first on its PATH. */
  readonly env: Readonly<Record<string, string>>;
  /** A line for each call, with its arguments. That of a failed call begins with "failed to connect". */
  read(): Promise<string>;
}

/** The check must be able to write to `folder`. */
export async function createDownloadLog(folder: string, env: NodeJS.ProcessEnv): Promise<DownloadLog> {
  const log = join(folder, 'downloads.log');
  const read = (): Promise<string> => readFile(log, 'utf8').catch(() => '');
  if (!RECORDS_DOWNLOADS) return { env: {}, read };
  const bin = join(folder, 'bin');
  await mkdir(bin);
  for (const name of DOWNLOADERS) {
    const real = findCommand(name, env, folder);
    if (!real) continue;
    const script = [
      '#!/bin/sh',
      `${quoteForSh(real)} "$@"`,
      'code=$?',
      '[ $code = 0 ] && result=done || result="failed to connect"',
      `printf '%s %s\\n' "$result" "$*" >> ${quoteForSh(log)}`,
      'exit $code\n',
    ];
    await writeFile(join(bin, name), script.join('\n'), { mode: 0o700 });
  }
  return { env: { PATH: bin + delimiter + (withoutWorkingFolder(env).PATH ?? '') }, read };
}
