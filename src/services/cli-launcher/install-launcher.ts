import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { replaceFile } from '../platform/files/atomic-write';
import type { DataFolder } from '../platform/files/data-folder';
import { linkPrivateFiles } from '../platform/files/private-files';
import { requireSupportedNode } from '../platform/node-version';
import { batchLauncherScript, quoteForSh } from '../platform/process/quoting';
import type { EditorRecord } from './editor-record';

/** Points the launcher at `script`, and saves the editor's settings for the command line. */
export async function installCliLauncher(
  data: DataFolder,
  script: string,
  record: EditorRecord,
  platform = process.platform,
): Promise<void> {
  linkPrivateFiles(data.path, [basename(data.editorRecord)]);
  await writeIfChanged(data.editorRecord, `${JSON.stringify(record, undefined, 2)}\n`, 0o600);
  await writeLauncher(data.bin, record.node, script, platform);
}

/** Returns the launcher's path. Unless an editor keeps it current, it is pointed at this Node and `script`. */
export async function ensureLauncher(data: DataFolder, script: string): Promise<string> {
  const path = join(data.bin, 'wheelhouse');
  if (existsSync(path) && existsSync(data.editorRecord)) return path;
  // Hooks and services need SQLite, so an unsupported Node must not replace a launcher that works.
  requireSupportedNode();
  await writeLauncher(data.bin, process.execPath, script, process.platform);
  return path;
}

async function writeLauncher(bin: string, node: string, script: string, platform: string): Promise<void> {
  // `ELECTRON_RUN_AS_NODE` makes a desktop editor behave as Node. A real Node ignores it.
  const shell = `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${quoteForSh(node)} ${quoteForSh(script)} "$@"\n`;
  // The shell launcher is written on Windows too, for Git Bash.
  await writeIfChanged(join(bin, 'wheelhouse'), shell, 0o700);
  if (platform === 'win32')
    await writeIfChanged(join(bin, 'wheelhouse.cmd'), batchLauncherScript([node, script]), 0o700);
}

async function writeIfChanged(path: string, content: string, mode: number): Promise<void> {
  if ((await readFile(path, 'utf8').catch(() => undefined)) === content) return;
  replaceFile(path, content, mode);
}
