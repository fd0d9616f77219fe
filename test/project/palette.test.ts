import assert from 'node:assert/strict';
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { contributes } from '../../package.json';
import { ROOT } from '../../scripts/tooling/paths';

const { commands, menus, keybindings, views, viewsWelcome } = contributes;
const whenOf = new Map(menus.commandPalette.map(({ command, when }) => [command, when]));

describe('the command palette', () => {
  const always = commands.filter(({ command }) => !whenOf.has(command)).map(({ title }) => title);

  it('always lists at most 40 commands, among them those that start work or get out of trouble', () => {
    assert.ok(always.length <= 40, `${always.length}: ${always.join(', ')}`);
    for (const title of ['New Conversation', 'Start Gated Run', 'Stop', 'Reconnect to Codex', 'Show Log'])
      assert.ok(always.includes(title), title);
    // A window knows nothing of a run that the command line started, until one of these has loaded the services.
    for (const title of ['Open Run', 'Stop Run']) assert.ok(always.includes(title), title);
  });

  it('has one condition for a command, and none for a command that does not exist', () => {
    assert.equal(whenOf.size, menus.commandPalette.length);
    for (const id of whenOf.keys())
      assert.ok(
        commands.some(({ command }) => command === id),
        id,
      );
  });

  it('lists no title twice, and each under one category', () => {
    const listed = commands.filter(({ command }) => whenOf.get(command) !== 'false');
    const titles = listed.map(({ title }) => title.replace('…', ''));
    assert.deepEqual(
      titles.filter((title, index) => titles.indexOf(title) < index),
      [],
    );
    assert.deepEqual(new Set(commands.map(({ category }) => category)), new Set(['Wheelhouse']));
  });

  it('has conditions on exactly the context keys that the code sets', () => {
    const items: readonly object[] = [
      ...Object.values(menus),
      ...Object.values(views),
      keybindings,
      viewsWelcome,
    ].flat();
    const clauses = items.map((item) => ('when' in item ? String(item.when) : '')).join('\n');
    // What follows `==` is the id of a view, and what follows `config.` is a setting.
    const used = [...clauses.matchAll(/(?<!== |config\.)\bwheelhouse\.(\w+)/g)].map(([, key]) => key);
    const source = globSync('src/extension/**/*.ts', { cwd: ROOT })
      .map((path) => readFileSync(join(ROOT, path), 'utf8'))
      .join('\n');
    const set = [...source.matchAll(/(?:setContextKey|new RememberedKey)\(\s*'(\w+)'/g)].map(
      ([, key]) => key,
    );
    assert.deepEqual(new Set(used), new Set(set));
  });
});
