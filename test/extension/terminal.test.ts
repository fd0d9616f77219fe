import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { poll } from '../support/poll';
import { tempDir } from '../support/temp';
import { dataDir } from './fixture';
import { extension } from './extension-helpers';

describe('the command line in the editor', () => {
  const record = () => JSON.parse(readFileSync(join(dataDir, 'editor.json'), 'utf8'));

  before(async () => {
    await extension.activate();
    await poll('the launcher', () => existsSync(join(dataDir, 'bin', 'wheelhouse')));
  });

  it('is on the terminal’s PATH, and runs on the editor’s own Node', async () => {
    const result = join(tempDir(), 'doctor.json');
    const terminal = vscode.window.createTerminal();
    const closed = new Promise((resolve) =>
      vscode.window.onDidCloseTerminal((t) => t === terminal && resolve(t)),
    );
    terminal.sendText(`wheelhouse doctor --json > "${result}" 2>&1; exit`);
    await closed;

    const output = readFileSync(result, 'utf8');
    assert.match(output, /"passed": true/);
    assert.ok(output.includes(`Node ${process.versions.node} from ${process.execPath}`), output);
  });

  it('gets a changed setting through editor.json', async () => {
    const setPath = (path?: string) =>
      vscode.workspace.getConfiguration('wheelhouse').update('codex.path', path, true);
    const path = process.env.WHEELHOUSE_CODEX_PATH;
    try {
      await setPath(path);
      await poll('the setting to be recorded', () => record().codex.path === path);
    } finally {
      await setPath(undefined);
    }
    await poll('the setting to be forgotten', () => record().codex.path === undefined);
  });
});
