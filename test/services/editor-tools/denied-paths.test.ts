import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ReadRules } from '../../../src/services/codex/protocol/permissions/read-rules';
import { createChatFixture, type ChatFixture, type View } from '../../support/chat-fixture';
import { writeFiles } from '../../support/codex-fixture';
import { exec, text } from '../../support/replies';
import { describeOnLinux, underRequirements } from '../../support/restricted-machine';
import { lastOutput } from '../../support/scripted-model';

describe('the paths that a conversation may not read', () => {
  describeOnLinux('are those that its sandbox denies', () => {
    const FILES = ['a.ts', 'private/b.ts', 'private.ts', 'deep (1)/.x/key.pem', '../notes/c.md'];
    const PATHS = [...FILES, 'link/b.ts', 'alias.ts', '../.wheelhouse/wheelhouse.db'];
    let fixture: ChatFixture;
    let project: string;
    beforeEach(async () => {
      fixture = await createChatFixture();
      project = join(fixture.home, 'project');
      writeFiles(project, Object.fromEntries(FILES.map((path) => [path, 'text'])));
      symlinkSync('private', join(project, 'link'));
      symlinkSync('deep (1)/.x/key.pem', join(project, 'alias.ts'));
    });
    afterEach(() => fixture.close());

    async function assertReadable(view: View, expected: readonly string[]): Promise<void> {
      const denied = await view.conversation.deniedAmong(PATHS.map((path) => join(project, path)));
      assert.deepEqual(
        PATHS.filter((path) => !denied.has(join(project, path))),
        expected,
      );
      const command = PATHS.map((path) => `grep -qs . '${path}' && echo '${path}'`).join('; ');
      fixture.model.push(exec(command), text('Done.'));
      await view.run('Go');
      assert.deepEqual(lastOutput(fixture.model).split('Output:\n')[1]?.trim().split('\n'), expected);
    }

    it('by the user’s rules', async () => {
      const rules = '{ ":workspace_roots" = { private = "deny", "**/*.pem" = "deny" }, "~/notes" = "deny" }';
      const tables = `[permissions.mine]\nextends = ":workspace"\nfilesystem = ${rules}`;
      fixture.configure({ top: 'default_permissions = "mine"', tables });
      await assertReadable(fixture.openWindow().start(project), ['a.ts', 'private.ts']);
    });

    it('by an administrator’s rules, which Codex does not report', async () => {
      const rules = `['${project}/**/*.pem', '${project}/private']`;
      const window = fixture.openWindow(
        'Work',
        underRequirements(`[permissions.filesystem]\ndeny_read = ${rules}`),
      );
      await assertReadable(window.start(project), ['a.ts', 'private.ts', '../notes/c.md']);
    });
  });

  describe('by the rules alone', () => {
    const folder = resolve('/work (x86)/[app]');
    const place = { folder, userHome: resolve('/users/me'), ignoresCase: true };
    const denied = (rules: ReadRules, paths: readonly string[]): string[] =>
      paths.filter((path) => rules.denies(resolve(folder, path)));

    it('ignore letter case where the system does, and take the folder’s name literally', () => {
      const filesystem = { ':workspace_roots': { private: 'deny', '*.pem': 'deny', 'x*': 'deny' } };
      const rules = new ReadRules({ extends: ':workspace', filesystem }, place);
      const paths = ['PRIVATE/a', 'Key.PEM', 'xy/z', 'a/../private/b'];
      assert.deepEqual(denied(rules, [...paths, 'a/key.pem', 'privateer']), paths);
    });

    it('are all but the listed ones under a profile that extends nothing', () => {
      const filesystem = { ':minimal': 'read', ':workspace_roots': 'write', '~/docs/**': 'read' };
      const paths = ['a.ts', '/users/me/docs/a', '/users/me/.ssh/id', '../other'];
      assert.deepEqual(denied(new ReadRules({ filesystem }, place), paths), [
        '/users/me/.ssh/id',
        '../other',
      ]);
    });
  });
});
