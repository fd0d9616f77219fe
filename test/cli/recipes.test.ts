// @slow
import { execa } from 'execa';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ROOT } from '../../scripts/tooling/paths';
import { freePort } from '../services/automation/monitors/sources/fixture';
import { deliver, labelledIssue, workflowRun } from '../services/automation/monitors/sources/github-fixture';
import { lastPrompt, untrusted } from '../services/gate/runs-fixture';
import { writeFiles } from '../support/codex-fixture';
import * as project from '../support/gated-project';
import { git } from '../support/git';
import { poll } from '../support/poll';
import { escalatedExec } from '../support/replies';
import { createServiceManager } from '../support/service-manager';
import { tempDir } from '../support/temp';
import { builtScript, createCli, type Cli } from './fixture';

const { SOURCE_FILE, sumOf } = project;
const PAGE = readFileSync(join(ROOT, 'docs', 'recipes.md'), 'utf8');
/** Keeps the secret of the last webhook, and the arguments of a pull request. */
const GH = `#!/bin/sh
case "$1 $2" in
  api*) cat > "$0.secret" ;;
  'pr create') cat > /dev/null; echo https://github.example/acme/app/pull/7; echo "$*" >> "$0.pulls" ;;
esac
`;

describe('the recipes', function () {
  this.timeout(400_000);
  let cli: Cli;
  let service: ReturnType<Cli['spawn']> | undefined;
  before(async () => void (cli = await createCli()));
  after(async () => {
    service?.kill();
    await service;
    await cli.close();
  });

  it('end in the inbox, a draft pull request and a local branch, by the commands on their page', async () => {
    const [bin, remote, colleague] = [tempDir(), tempDir(), tempDir()];
    const wheelhouse = `#!/bin/sh\nexec '${process.execPath}' '${builtScript()}' "$@"\n`;
    writeFiles(bin, { wheelhouse, gh: GH, 'gh.pulls': '' }, 0o755);
    Object.assign(cli.env, { PATH: bin + delimiter + createServiceManager().env.PATH });
    const recorded = (what: string) => readFileSync(join(bin, `gh.${what}`), 'utf8');
    const blocks = Array.from(PAGE.matchAll(/^```sh\n([^]*?)^```/gm), ([, commands]) => commands!);
    async function runNextBlock(port?: number) {
      const commands = blocks.shift()!.replace(/\b876\d\b/g, String(port));
      const options = { cwd: cli.workspace, env: cli.env, extendEnv: false, input: '', reject: false };
      const { stdout, stderr, exitCode } = await execa('sh', ['-ec', commands], options);
      assert.ok(exitCode === 0 || commands.endsWith('wheelhouse inbox\n'), `${commands}\n${stderr}`);
      return stdout + stderr;
    }
    async function addWebhook() {
      const port = await freePort();
      await runNextBlock(port);
      const hook = { port, token: recorded('secret') };
      const ping = await poll('the port', () => deliver(hook, 'ping', {}).catch(() => undefined));
      assert.equal(ping.status, 200);
      return hook;
    }

    // The checkout is green. The commit that breaks the sum is only on the remote.
    const files = { [SOURCE_FILE]: sumOf('a + b') };
    project.writeGatedProject(cli.workspace, { git: true, unsandboxed: true, files });
    const local = (...args: string[]) => git(cli.workspace, ...args);
    local('config', 'user.name', 'Ada');
    local('config', 'user.email', 'ada@example.com');
    git(remote, 'init', '--bare');
    local('remote', 'add', 'origin', remote);
    local('push', '--set-upstream', 'origin', 'main');
    git(colleague, 'clone', '--branch', 'main', remote, '.');
    writeFiles(colleague, { [SOURCE_FILE]: sumOf('a - b') });
    git(colleague, 'commit', '--all', '--message', 'Break the sum');
    git(colleague, 'push');
    const checkout = () => [local('rev-parse', 'HEAD'), local('status', '--porcelain')];
    const before = checkout();
    const plan = project.plans(project.FIX_TASK);

    await runNextBlock();
    service = cli.spawn(['service', 'run']);
    await runNextBlock();
    cli.model.push(...plan, ...project.rightAttempt());
    assert.match(await runNextBlock(), /Nightly[^]*wheelhouse worktree apply/);

    const ci = await addWebhook();
    local('switch', '--create', 'my-feature');
    cli.model.push(...plan, ...project.rightAttempt());
    for (const ignored of [{ from: 'stranger/app' }, { conclusion: 'success' }])
      assert.equal((await deliver(ci, 'workflow_run', workflowRun(ignored))).status, 200);
    assert.equal((await deliver(ci, 'workflow_run', workflowRun())).status, 202);
    const [, head] = await poll(
      'the pull request',
      () => /--draft --head (\S+)/.exec(recorded('pulls')),
      150_000,
    );
    assert.equal(git(remote, 'diff', '--name-only', 'main', head!), SOURCE_FILE);
    assert.match(recorded('pulls'), /--base main /);
    local('switch', 'main');

    const issues = await addWebhook();
    cli.model.reset();
    cli.model.push(...plan, escalatedExec('touch escaped'), ...project.rightAttempt());
    assert.equal((await deliver(issues, 'issues', labelledIssue({ by: 'stranger' }))).status, 200);
    assert.equal((await deliver(issues, 'issues', labelledIssue())).status, 202);
    await poll('the branch', () => local('branch', '--list', 'issue*'), 150_000);
    assert.equal(local('diff', '--name-only', 'origin/main', (await runNextBlock()).trim()), SOURCE_FILE);
    assert.match(untrusted(cli.model.requests[0]!), /It subtracts/);
    assert.doesNotMatch(lastPrompt(cli.model.requests[0]!), /It subtracts|The sum is wrong/);
    assert.equal(git(remote, 'branch', '--list', 'issue*'), '');
    assert.deepEqual([blocks, checkout()], [[], before]);
  });
});
