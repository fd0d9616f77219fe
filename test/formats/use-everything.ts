// Uses every feature, so that every table has a row and every kind of file is written.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { installCliLauncher } from '../../src/services/cli-launcher/install-launcher';
import { DataFolder } from '../../src/services/platform/files/data-folder';
import { webhookToken } from '../../src/services/automation/monitors/sources/webhook/webhook-token';
import { WORKTREE_FILE } from '../../src/shared/checkout';
import { textEditDraft } from '../../src/shared/form-drafts';
import type { AccountsFixture, Window } from '../services/codex/accounts/fixture';
import { job } from '../services/codex/install/fixture';
import {
  FAST_LIMITS,
  monitorConfig,
  delivered,
  waitForMonitor,
} from '../services/automation/monitors/fixture';
import { approved } from '../services/worktrees/fixture';
import type { View } from '../support/chat-fixture';
import { writeFiles } from '../support/codex-fixture';
import { tinyPackage } from '../support/codex-packages';
import * as gated from '../support/gated-project';
import { initRepository } from '../support/git';
import { png } from '../support/images';
import { startReleaseServer } from '../support/release-server';
import { exec, gate, httpError, plan, text } from '../support/replies';
import { withSettings } from '../support/settings';

const ADDS = `if (require('./src/sum.js').sum(2, 3) !== 5) console.log('It does not add.'), process.exit(1)`;
const RULES = { injectionEnabled: true, injections: ['Be brief.'] };

/** Resolves with a function that begins an undo. */
export async function useEverything(fixture: AccountsFixture): Promise<() => Promise<unknown>> {
  const releases = await startReleaseServer();
  const settings = () => ({ mirror: releases.url });
  const window = fixture.openWindow('Notes', {
    settings,
    ...withSettings(() => ({ promptRules: RULES })),
    monitorRateLimits: FAST_LIMITS,
  });
  const folder = join(fixture.home, 'notes');
  writeFiles(folder, { 'a.txt': 'one\n', 'b.txt': 'one\n', 'c.txt': 'one\n', 'mine.txt': 'one\n' });
  writeFiles(folder, { [WORKTREE_FILE]: '{ "setup": "echo Ready" }\n' });
  initRepository(folder);

  await releases.publish('1.0.0', tinyPackage('1.0.0', { program: 'echo codex-cli 1.0.0' }));
  await window.installer.install(job());
  releases.close();
  const data = new DataFolder(fixture.env, fixture.home);
  await installCliLauncher(data, '/opt/wheelhouse/cli.js', {
    node: '/opt/node',
    codex: {},
    promptRules: RULES,
  });
  webhookToken(data, 8787);
  const { worktrees } = window.checkouts;
  await worktrees.prepare(await worktrees.create(folder), approved);
  const removed = await worktrees.prepare(await worktrees.create(folder), approved);
  await worktrees.apply(removed);
  await worktrees.remove(removed);

  await run(fixture, window);
  await walkAway(fixture, window, folder);
  await automate(fixture, window, folder);
  const view = await chat(fixture, window, folder);
  await changeAccounts(fixture, window);
  await leaveUnsent(fixture, folder);
  await saveDuringTurn(fixture, window, folder);
  return () => window.review.undo.turn(view.conversation, view.turns[1]!.id);
}

async function run({ home, model }: AccountsFixture, { runs }: Window): Promise<void> {
  const project = gated.writeGatedProject(join(home, 'sum'), {
    checks: [{ id: 'adds', command: ['node', '-e', ADDS] }],
  });
  const { id } = await runs.create(project.request({ limits: { loops: 1 } }));
  model.push(...gated.wrongAttempt());
  assert.equal((await runs.drive(id)).halt.kind, 'failed');

  const other = gated.writeGatedProject(join(home, 'held'), {
    checks: [{ id: 'ok', command: ['node', '-v'] }],
  });
  model.push(...gated.writes({ [gated.TEST_FILE]: '// Nothing.\n' }));
  assert.equal((await runs.drive((await runs.create(other.request())).id)).halt.kind, 'held');
}

/** Saves an approval rule, and stores attempts that have not begun. */
async function walkAway({ home, model }: AccountsFixture, window: Window, folder: string): Promise<void> {
  const view = window.start(folder);
  const escalation = {
    sandbox_permissions: 'require_escalated',
    justification: 'To see.',
    prefix_rule: ['true'],
  };
  model.push(exec('true', escalation), text('Allowed.'));
  await view.send('Ask me');
  await view.conversation.answer((await view.prompt()).id, { kind: 'decision', decision: 'acceptAlways' });
  await view.ended();

  const profilePath = join(home, 'sum', gated.PROFILE_FILE);
  const { id } = await window.attempts.create({ folder, objective: 'Try twice', profilePath, count: 2 });
  await window.attempts.stop(id);
  await window.inbox.list();
}

async function automate({ model }: AccountsFixture, window: Window, folder: string): Promise<void> {
  const { monitors, schedules } = window;
  const event = (title: string) => ({ id: title, at: Date.now(), title, body: `${title} failed` });
  const view = window.start(folder);
  const target = { kind: 'conversation', conversationId: view.id } as const;
  const source = { kind: 'editor', on: 'taskFailed' } as const;
  const { id } = await monitors.save(monitorConfig({ name: 'Tasks', folder, source, target }));
  monitors.start();
  model.push(text('Noted.'), text('Fixed.'));
  await monitors.push(id, [event('Build')]);
  await delivered(window, id, 1);
  await view.ended();

  const work = {
    kind: 'work',
    work: { access: 'workspace' },
    maxConcurrent: 1,
    dailyTokens: 100_000,
  } as const;
  const errors = { kind: 'editor', on: 'newErrors' } as const;
  const second = await monitors.save(monitorConfig({ name: 'Errors', folder, source: errors, target: work }));
  await monitors.push(second.id, [event('Lint')]);
  const [delivery] = await delivered(window, second.id, 1);
  await window.jobs.waitForEnd(delivery!.id);

  model.push(httpError(403, { message: 'Not allowed.' }), text('Nothing is new.'));
  await monitors.push(id, [event('Deploy')]);
  await waitForMonitor(window, id, ({ failed }) => failed === 1);

  const schedule = await schedules.save({
    ...{ name: 'Morning', folder, prompt: 'What is new?', when: { kind: 'daily', time: '09:00' } },
    target: { kind: 'work', work: { access: 'workspace' } },
  });
  assert.equal((await schedules.runNow(schedule.id)).status, 'done');
}

/** Runs three turns that each edit a file, and undoes the last. */
async function chat({ model }: AccountsFixture, window: Window, folder: string): Promise<View> {
  const view = window.start(folder);
  for (const name of ['a', 'b', 'c']) {
    model.push(...gated.writes({ [`${name}.txt`]: 'two\n' }));
    await view.run(`Edit ${name}`);
  }
  await window.review.undo.lastTurn(view.conversation);
  await view.request({ type: 'draft', text: 'Half a thought' });
  await view.request({ type: 'formDraft', key: 'goal', draft: textEditDraft('Half a goal', '') });
  await window.composer.attachImages(view.conversation, [{ name: 'red.png', bytes: png(255, 0, 0, 2) }]);
  return view;
}

/** A conversation without a project changes its effort, then its provider, and ends in the trash. */
async function changeAccounts({ model }: AccountsFixture, window: Window): Promise<void> {
  const { accounts } = window;
  const blocked = gate();
  const view = window.show(window.conversations.create(undefined).id);
  model.push(
    [blocked.step, plan([{ step: 'Look', status: 'in_progress' }])],
    text('Done.'),
    text('Here too.'),
  );
  accounts.setAutoSwitch({ enabled: true, mode: 'concurrent' });
  await view.send('Hello');
  await blocked.reached;
  await view.request({ type: 'configure', settings: { ...view.state.settings, effort: 'high' } });
  await view.until(() => view.items('divider').length > 0);
  blocked.open();
  await view.ended();

  accounts.setAutoSwitch({ enabled: false });
  const local = await accounts.saveProvider({ name: 'Local', baseUrl: model.url, models: ['small'] });
  accounts.choose(local.id);
  await view.run('And here?');
  await window.trash.delete(view.conversation);
  accounts.choose('default');
}

/** Sends a message from a window that cannot find Codex, so that it stays in the outbox. */
async function leaveUnsent(fixture: AccountsFixture, folder: string): Promise<void> {
  const window = fixture.openWindow('Offline', { settings: () => ({ path: join(fixture.home, 'none') }) });
  await window.start(folder).send('Still to be sent');
  await window.close();
}

/** The turn is left running. */
async function saveDuringTurn({ model }: AccountsFixture, window: Window, folder: string): Promise<void> {
  const blocked = gate();
  const view = window.start(folder);
  model.push([blocked.step]);
  await view.send('Take your time');
  await blocked.reached;
  await view.conversation.settled();
  const saved = await window.review.userEdits.begin([join(folder, 'mine.txt')]);
  writeFiles(folder, { 'mine.txt': 'two\n' });
  await saved();
  await window.review.unreviewed.followRename(join(folder, 'draft.txt'), join(folder, 'mine.txt'));
}
