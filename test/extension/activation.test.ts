// This file must sort first, since every other test loads the services.
import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { poll } from '../support/poll';
import { codexHome, dataDir } from './fixture';
import { extension } from './extension-helpers';

interface Contributes {
  readonly commands: readonly { command: string; title: string; category: string }[];
  readonly menus: Readonly<Record<string, readonly { command: string; when?: string }[]>>;
}

const { commands, menus } = extension.packageJSON.contributes as Contributes;

describe('activation', () => {
  it('loads no services, stores only what the command line needs, and starts no Codex', async () => {
    const { runtime } = await extension.activate();

    assert.equal(runtime.loaded, undefined);
    const bundles = Object.keys(require.cache).filter((path) => /[\\/]dist[\\/]/.test(path));
    const ours = bundles.filter(
      (path) => path.startsWith(extension.extensionPath) && !path.includes('node_modules'),
    );
    assert.deepEqual(
      ours.map((path) => basename(path)),
      ['extension.js'],
    );
    // Activation does not wait for the launcher, which is the last file that it writes.
    await poll('the launcher', () => existsSync(join(dataDir, 'bin', 'wheelhouse')));
    const stored = readdirSync(dataDir).filter((name) => !/^(bin|duties|editor\.json)$/.test(name));
    const isLinked = process.platform === 'linux';
    assert.deepEqual(stored, isLinked ? ['codex-home', 'private-files'] : ['codex-home']);
    if (isLinked) assert.deepEqual(readdirSync(join(dataDir, 'private-files')), ['editor.json']);
    // Codex writes to its home as soon as it starts.
    assert.deepEqual(readdirSync(codexHome), ['config.toml']);
  });

  it('registers every command that the palette or a menu offers', async () => {
    await extension.activate();
    const registered = new Set(await vscode.commands.getCommands());
    const offered = [...commands, ...Object.values(menus).flat()].map(({ command }) => command);

    assert.deepEqual(
      offered.filter((command) => !registered.has(command)),
      [],
    );
  });

  it('offers the fixed titles in the palette, all under one category', () => {
    const hidden = new Set(menus.commandPalette?.map(({ command }) => command));
    const titles = commands.filter(({ command }) => !hidden.has(command)).map(({ title }) => title);

    for (const title of ['New Conversation', 'Stop', 'Start Gated Run'])
      assert.ok(titles.includes(title), title);
    assert.deepEqual(new Set(commands.map(({ category }) => category)), new Set(['Wheelhouse']));
  });
});
