// Activation loads this file, so it imports nothing heavy.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from '../../platform/files/atomic-write';
import type { DataFolder } from '../../platform/files/data-folder';
import { PRIVATE_FILES_FOLDER } from '../../platform/files/private-files';
import { InputError } from '../../platform/input-error';

const HIDDEN_PATH = '/…';

/** Its errors never repeat the text, which is a secret. */
export function parseNotifyUrl(text: string): URL {
  const url = /^\S+$/.test(text.trim()) ? URL.parse(text.trim()) : null;
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:')
    throw new InputError('The URL to notify must start with https:// or http://, and have no spaces.');
  if (isMaskedUrl(text)) throw new InputError('That is the shortened form of a URL. Give the whole one.');
  return url;
}

/** What may be shown of the URL. Whoever has its path can read or post the messages. */
export function maskUrl({ origin }: URL): string {
  return origin + HIDDEN_PATH;
}

export function isMaskedUrl(text: string): boolean {
  return text.trim().endsWith(HIDDEN_PATH);
}

/** The URL that is told of new items. Every process reads it from a folder that is hidden from the agent. */
export class NotifyUrlFile {
  private readonly path: string;

  constructor(data: DataFolder) {
    this.path = join(data.path, PRIVATE_FILES_FOLDER, 'notify-url');
  }

  read(): URL | undefined {
    return (existsSync(this.path) && URL.parse(readFileSync(this.path, 'utf8'))) || undefined;
  }

  /** Undefined turns the notifications off. */
  write(url: URL | undefined): void {
    if (url) replaceFile(this.path, url.href);
    else rmSync(this.path, { force: true });
  }
}
