import assert from 'node:assert/strict';
import { parse } from 'jsonc-parser';
import * as vscode from 'vscode';
import { extension } from './extension-helpers';

interface Binding {
  readonly key: string;
  readonly command: string;
  readonly when?: string;
}

/** Whether the keys are equal, or one is the start of the other's chord. */
const clash = (a: string, b: string) => `${a} `.startsWith(`${b} `) || `${b} `.startsWith(`${a} `);

describe('key bindings', () => {
  it('use no keys that the editor binds by default, in any context', async () => {
    const defaults = vscode.Uri.parse('vscode://defaultsettings/keybindings.json');
    const all: Binding[] = parse((await vscode.workspace.openTextDocument(defaults)).getText());
    const ours = all.filter(({ command }) => command.startsWith('wheelhouse.'));
    assert.equal(ours.length, extension.packageJSON.contributes.keybindings.length);
    assert.ok(all.length > 500);

    const live = all.filter(({ when }) => when !== 'false');
    const clashes = ours.flatMap((own) =>
      live.filter((other) => other !== own && clash(own.key, other.key)).map((other) => [own, other]),
    );
    assert.deepEqual(clashes, []);
  });
});
