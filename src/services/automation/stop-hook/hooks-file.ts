import { applyEdits, modify } from 'jsonc-parser';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { replaceFile } from '../../platform/files/atomic-write';
import { JsonFile } from '../../platform/files/json-file';
import { decodeUtf8 } from '../../platform/files/text';
import { InputError } from '../../platform/input-error';
import { quoteForSh } from '../../platform/process/quoting';

const RECEIVER = '__app-stop-hook';
const STATUS_MESSAGE = 'Wheelhouse is waiting for agmsg mail';
const DAY_SECONDS = 86_400;

const list = <T extends z.ZodType>(item: T): z.ZodDefault<z.ZodArray<T>> =>
  z.array(item, 'must be a list').default([]);
const object = <T extends z.ZodRawShape>(shape: T): z.ZodObject<T, z.core.$loose> =>
  z.looseObject(shape, 'must be an object');
const HOOKS = object({ hooks: object({ Stop: list(object({ hooks: list(object({})) })) }).optional() });

export type HookChange = 'added' | 'updated' | 'unchanged';
export type HookHandler = Readonly<Record<string, unknown>>;

export interface IndexedHookHandler {
  readonly handler: HookHandler;
  /** The indexes of the group and of the handler in it. Codex keys trust by them, so no hook may be moved. */
  readonly indexes: readonly [number, number];
}

/** The `hooks.json` of a Codex home, as read at construction. */
export class HooksFile {
  readonly path: string;
  readonly installed?: IndexedHookHandler;
  /** Whether codex-monitor's hook is installed too. It reads the same files as ours, and would take the same mail. */
  readonly hasConflict: boolean;
  private readonly original: string;
  private readonly text: string;

  constructor(home: string) {
    this.path = join(home, 'hooks.json');
    const bytes = existsSync(this.path) ? readFileSync(this.path) : Buffer.alloc(0);
    this.original = bytes.toString();
    this.text = this.original.trim() === '' ? '{}\n' : decodeUtf8(bytes);
    const groups = new JsonFile(this.path, bytes).read(HOOKS).hooks?.Stop ?? [];
    const receivers = groups
      .flatMap(({ hooks }, group) =>
        hooks.map((handler, index) => ({ handler, indexes: [group, index] as const })),
      )
      .filter(({ handler }) => String(handler.command).endsWith(RECEIVER));
    this.installed = receivers.find(({ handler }) => handler.statusMessage === STATUS_MESSAGE);
    this.hasConflict = receivers.some((receiver) => receiver !== this.installed);
  }

  install(launcher: string): HookChange {
    this.requirePlainJson();
    const handler = handlerFor(launcher);
    // Rewrite a file that has a byte order mark, which Codex cannot read. `text` has it stripped.
    if (isDeepStrictEqual(this.installed?.handler, handler) && this.text === this.original)
      return 'unchanged';
    const [path, value] = this.installed
      ? [[this.installed.indexes[0], 'hooks', this.installed.indexes[1]], handler]
      : [[-1], { hooks: [handler] }];
    const formattingOptions = { insertSpaces: !/^\t/m.test(this.text), tabSize: 2 };
    const edits = modify(this.text, ['hooks', 'Stop', ...path], value, { formattingOptions });
    replaceFile(this.path, applyEdits(this.text, edits));
    return this.installed ? 'updated' : 'added';
  }

  private requirePlainJson(): void {
    try {
      JSON.parse(this.text);
    } catch {
      throw new InputError(
        `${this.path} has a comment or a trailing comma, so Codex runs none of its hooks.`,
      );
    }
  }
}

function handlerFor(launcher: string): HookHandler {
  const command = `${quoteForSh(launcher)} ${RECEIVER}`;
  // Codex may run the command with PowerShell or with cmd.
  const onWindows = `cmd /d /c call "${launcher}.cmd" ${RECEIVER}`;
  return {
    type: 'command',
    command,
    commandWindows: process.platform === 'win32' ? onWindows : command,
    timeout: DAY_SECONDS,
    statusMessage: STATUS_MESSAGE,
  };
}
