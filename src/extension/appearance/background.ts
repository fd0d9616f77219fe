import { readFile, stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { imageFormatOf } from '../../shared/image-format';
import { unquoted, withHome } from '../ui/typed-path';

const MAX_MB = 10;

/** Returns a data URL, because the chat's webview is not allowed to load the file itself. */
export async function readBackground(setting: string): Promise<string> {
  const path = withHome(unquoted(setting));
  const refuse = (fault: string): Error => new Error(`The chat’s background image ${fault}: ${path}`);
  if (!isAbsolute(path)) throw refuse('needs a full path');
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) throw refuse('was not found');
  if (stats.size > MAX_MB * 1024 * 1024) throw refuse(`is larger than ${MAX_MB} MB`);
  const bytes = await readFile(path);
  const format = imageFormatOf(bytes);
  if (!format) throw refuse('must be a PNG, JPEG, WebP or GIF file');
  return `data:image/${format.replace('jpg', 'jpeg')};base64,${bytes.toString('base64')}`;
}
