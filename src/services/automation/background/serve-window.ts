import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { createMessageConnection, type MessageConnection } from 'vscode-jsonrpc/node';
import { messageOf } from '../../../shared/errors';
import { parseSettings, type SettingsReader } from '../../../shared/settings';
import type { SecretStore } from '../../codex/accounts';
import type { CodexSettings } from '../../codex/setup';
import type { Log } from '../../platform/log';
import type { BackgroundDriver } from './background-driver';
import {
  ENDED,
  LOG,
  READ_ASSIGNMENT,
  READ_KEYS,
  STARTED,
  type Assignment,
  type BackgroundEnd,
} from './background-protocol';

/** What makes the services of a background process behave as its window's. */
export interface WindowOptions {
  readonly settings: () => CodexSettings;
  readonly readSettings: SettingsReader;
  readonly openFolders: () => readonly string[];
  readonly secrets: SecretStore;
  readonly log: Log;
}

export interface BackgroundHost {
  readonly input: Readable;
  readonly output: Writable;
  /** Gets what happens once the window has closed. */
  readonly log: Log;
  readonly stop: AbortSignal;
  readonly open: (options: WindowOptions) => BackgroundDriver;
}

/** The background process: takes one piece of work from the window that started it, and resolves when that is done. */
export async function serveWindow({ input, output, log, stop, open }: BackgroundHost): Promise<void> {
  const window = createMessageConnection(input, output);
  // Disposing rejects the requests that are under way, and any later one.
  window.onClose(() => window.dispose());
  window.listen();
  const stopped = once(stop, 'abort').then(() => undefined);
  const assignment = await Promise.race([window.sendRequest(READ_ASSIGNMENT), stopped]).catch(
    () => undefined,
  );
  if (!assignment) throw new Error('The editor starts this command, and gives it its work.');

  const { work, openFolders } = assignment;
  const driver = open(windowOptions(window, assignment, log));
  const onStarted = (): void => void ask(() => window.sendNotification(STARTED)).catch(() => undefined);
  // A signal leaves the run to the services' shutdown, which stores it as interrupted rather than stopped by a person.
  const error = await Promise.race([driver.drive(work, onStarted).catch(messageOf), stopped]);
  const end: BackgroundEnd = { ...work, error: error ?? undefined };
  await ask(() => window.sendRequest(ENDED, end)).catch(() => driver.announce(end, openFolders));
  await Promise.race([driver.whenIdle(), stopped]);
}

function windowOptions(window: MessageConnection, assignment: Assignment, ownLog: Log): WindowOptions {
  let { keys } = assignment;
  const refuse = (): Promise<void> => Promise.reject(new Error('Only the editor can change a key.'));
  const forward =
    (level: keyof Log) =>
    (message: string): void =>
      void ask(() => window.sendNotification(LOG, { level, message })).catch(() => ownLog[level](message));
  return {
    settings: () => assignment.codexSettings,
    readSettings: (section) => assignment.settings[section] ?? parseSettings(section),
    openFolders: () => assignment.openFolders,
    secrets: {
      // While the window is open, a key may be added or replaced there.
      get: async (name) => (keys = await ask(() => window.sendRequest(READ_KEYS)).catch(() => keys))[name],
      store: refuse,
      delete: refuse,
    },
    log: { info: forward('info'), warn: forward('warn'), error: forward('error') },
  };
}

/** A closed connection throws at once, where an open one rejects. */
async function ask<T>(send: () => Promise<T>): Promise<T> {
  return send();
}
