import { createHash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import * as z from 'zod';
import { configFile } from '../../codex/setup';
import { decodeUtf8 } from '../../platform/files/text';
import type { HookHandler, IndexedHookHandler } from './hooks-file';

/** `modified`: an earlier form of the hook was trusted. `unknown`: `config.toml` cannot be read. */
export type HookTrust = 'trusted' | 'untrusted' | 'modified' | 'disabled' | 'unknown';

const STATE = z.object({ trusted_hash: z.string().optional(), enabled: z.boolean().optional() });
const CONFIG = z.object({ hooks: z.object({ state: z.record(z.string(), STATE).optional() }).optional() });

/**
 * Whether Codex will run the hook, which only a person may allow. This reads the files instead of asking Codex:
 * starting our Codex on this home could upgrade its databases beyond the version that owns them.
 */
export function readHookTrust(home: string, { handler, indexes }: IndexedHookHandler): HookTrust {
  const states = readHookStates(configFile(home));
  if (!states) return 'unknown';
  const keys = [realpathSync.native(home), home].map((each) =>
    [join(each, 'hooks.json'), 'stop', ...indexes].join(':'),
  );
  const state = keys.map((key) => states[key]).find(Boolean);
  if (state?.enabled === false) return 'disabled';
  if (!state?.trusted_hash) return 'untrusted';
  return state.trusted_hash === hookHash(handler) ? 'trusted' : 'modified';
}

function readHookStates(file: string): Record<string, z.infer<typeof STATE>> | undefined {
  try {
    const text = existsSync(file) ? decodeUtf8(readFileSync(file)) : '';
    return CONFIG.parse(parse(text)).hooks?.state ?? {};
  } catch {
    return undefined;
  }
}

/** The hash as Codex computes it, over JSON with sorted keys. A test compares the two. */
function hookHash({ command, commandWindows, statusMessage, timeout, type }: HookHandler): string {
  const chosen = process.platform === 'win32' ? (commandWindows ?? command) : command;
  const hook = { async: false, command: chosen, statusMessage, timeout, type };
  const identity = { event_name: 'stop', hooks: [hook] };
  return `sha256:${createHash('sha256').update(JSON.stringify(identity)).digest('hex')}`;
}
