import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Event } from '../../src/services/platform/events';
import type { Log } from '../../src/services/platform/log';
import { createCodex, type Codex, type CodexSettings } from '../../src/services/codex/setup/create-codex';
import type { Banner, Setup } from '../../src/shared/setup';
import { writeCodexHome, type CodexHomeOptions } from './codex-home';
import { startProxy } from './loopback-proxy';
import { createPrivateEnvironment } from './private-environment';
import { startModel, type ModelOptions } from './scripted-model';

export type CodexFixture = Awaited<ReturnType<typeof createFixture>>;

/** A user's machine: private folders, a scripted model, and a proxy that keeps Codex from all other hosts. */
export async function createFixture(modelOptions?: ModelOptions) {
  const { home: userHome, dataDir: dataFolder, codexHome, workspace, env: own } = createPrivateEnvironment();
  const model = await startModel([], modelOptions);
  const proxy = await startProxy({ 'model.test': model.url });
  const env: NodeJS.ProcessEnv = { ...process.env, ...own, HTTP_PROXY: proxy.url, HTTPS_PROXY: proxy.url };
  const settings: { -readonly [K in keyof CodexSettings]: CodexSettings[K] } = {};
  const logged: string[] = [];
  const record = (message: string) => void logged.push(message);
  const log: Log = { info: record, warn: record, error: record };
  const windows: Codex[] = [];

  return {
    userHome,
    dataFolder,
    codexHome,
    workspace,
    model,
    proxy,
    env,
    settings,
    log,
    logged,
    /** Points the private home at the scripted model. */
    configure: (options?: CodexHomeOptions) => writeCodexHome(codexHome, model.url, options),
    /** Creates the Codex services of one editor window, without starting Codex. */
    open(): Codex {
      const codex = createCodex({
        dataFolder,
        userHome,
        env,
        clientVersion: '1.2.3',
        log,
        settings: () => settings,
      });
      windows.push(codex);
      return codex;
    },
    async close(): Promise<void> {
      await Promise.all(windows.map((codex) => codex.dispose()));
      proxy.close();
      await model.close();
    },
  };
}

export function writeFiles(folder: string, files: Readonly<Record<string, string>>, mode?: number): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, { mode });
  }
}

export function nextEvent<T>(event: Event<T>, matches: (value: T) => unknown = () => true): Promise<T> {
  return new Promise((resolve) => {
    const listening = event((value) => {
      if (!matches(value)) return;
      listening.dispose();
      resolve(value);
    });
  });
}

/** Starts Codex if need be, and resolves with the first state that matches, which may be the present one. */
export async function setupWhen({ setup }: Codex, matches: (setup: Setup) => unknown): Promise<Setup> {
  setup.start();
  return matches(setup.current) ? setup.current : nextEvent(setup.onChange, matches);
}

export const ready = (codex: Codex) => setupWhen(codex, (setup) => setup.ready);

export async function banner(codex: Codex, id: string, severity?: Banner['severity']): Promise<Banner> {
  const wanted = (shown: Banner) =>
    shown.id === id && (severity ? shown.severity === severity : shown.severity !== 'progress');
  const { banners } = await setupWhen(codex, (setup) => setup.banners.some(wanted));
  return banners.find(wanted)!;
}

export const actionsOf = ({ actions }: Banner) => actions.map(({ action }) => action);

/** Runs one turn in a new thread, and resolves with how it ended. */
export async function runTurn({ server }: Codex, cwd: string, text = 'Hello'): Promise<string> {
  const connection = await server.connection();
  const { thread } = await connection.request('thread/start', { cwd });
  const ending = nextEvent(connection.onNotification, ({ method }) => method === 'turn/completed');
  const input = [{ type: 'text' as const, text, text_elements: [] }];
  await connection.request('turn/start', { threadId: thread.id, input });
  const ended = await ending;
  return ended.method === 'turn/completed' ? ended.params.turn.status : '';
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
