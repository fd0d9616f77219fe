import { stat } from 'node:fs/promises';
import { InputError } from '../input-error';

export async function requireFolder(folder: string): Promise<void> {
  const found = await stat(folder).catch(() => undefined);
  if (!found?.isDirectory()) throw new InputError(`There is no folder at ${folder}.`);
}
