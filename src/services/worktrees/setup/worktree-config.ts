import { readFile } from 'node:fs/promises';
import { join, win32 } from 'node:path';
import * as z from 'zod';
import { WORKTREE_FILE } from '../../../shared/checkout';
import { messageOf } from '../../../shared/errors';
import { JsonFile } from '../../platform/files/json-file';
import { FileError } from '../../platform/input-error';

/** The user must be able to read all of it in a dialog. */
const MAX_COMMAND_CHARS = 1000;

const glob = z
  .string('must be a path or a glob in quotes')
  .trim()
  .min(1, 'must not be empty')
  .refine((text) => !text.includes('\\'), 'must use / between folders')
  .refine((text) => {
    const path = text.replace(/^!/, '');
    return !win32.isAbsolute(path) && !path.startsWith('~/') && !path.split('/').includes('..');
  }, 'must be relative to the repository, and stay inside it');

/** Keep in sync with schemas/worktree.json, which the editor uses. */
const schema = z.strictObject(
  {
    $schema: z.string().optional(),
    setup: z
      .string('must be a command in quotes, such as "npm ci"')
      .trim()
      .max(MAX_COMMAND_CHARS, `must have at most ${MAX_COMMAND_CHARS} characters; move it into a script`)
      .regex(
        /^[^\p{Cc}\p{Cf}\p{Zl}\p{Zp}]*$/u,
        'must be one line of visible characters; join commands with &&',
      )
      .default(''),
    copy: z.array(glob, 'must be a list, such as [".env"]').default([]),
    dependencies: z.boolean('must be true or false').default(true),
  },
  'must be an object with "setup", "copy" or "dependencies"',
);

export interface WorktreeConfig {
  /** A shell command, or empty. */
  readonly setup: string;
  /** Globs of ignored files. */
  readonly copy: readonly string[];
  /** Whether the main checkout's installed packages are copied. */
  readonly dependencies: boolean;
}

/** Reads the file as it is on the disk, so that it can be tried before it is committed. */
export async function readWorktreeConfig(repository: string): Promise<WorktreeConfig> {
  const file = join(repository, WORKTREE_FILE);
  const bytes = await readFile(file).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return Buffer.alloc(0);
    throw new FileError(file, 1, messageOf(error));
  });
  return parseWorktreeConfig(file, bytes);
}

export function parseWorktreeConfig(file: string, bytes: Uint8Array): WorktreeConfig {
  const unknown = 'is not a setting; use "setup", "copy" or "dependencies"';
  const { setup, copy, dependencies } = new JsonFile(file, bytes).read(schema, unknown);
  return { setup, copy, dependencies };
}
