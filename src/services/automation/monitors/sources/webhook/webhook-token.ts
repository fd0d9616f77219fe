import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createFileIfAbsent } from '../../../../platform/files/atomic-write';
import type { DataFolder } from '../../../../platform/files/data-folder';

const TOKEN = /^[!-~]{16,}$/;

export function webhookTokenFile(data: DataFolder, port: number): string {
  return join(data.path, 'webhooks', `${port}.token`);
}

/** Creates the token on first use. It is in a file because senders, the CLI and the service all need it. */
export function webhookToken(data: DataFolder, port: number): string {
  const file = webhookTokenFile(data, port);
  if (!existsSync(file)) createFileIfAbsent(file, `${randomBytes(32).toString('hex')}\n`);
  const token = readFileSync(file, 'utf8').trim();
  if (TOKEN.test(token)) return token;
  throw new Error(
    `${file} must hold 16 or more ASCII characters without spaces. Delete it to get a new token.`,
  );
}
