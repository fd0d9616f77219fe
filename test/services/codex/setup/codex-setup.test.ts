import assert from 'node:assert/strict';
import { delimiter, join } from 'node:path';
import { readCatalog } from '../../../../src/services/codex/protocol/requests/models';
import { probeSandbox } from '../../../../src/services/codex/protocol/permissions/sandbox';
import type { Setup } from '../../../../src/shared/setup';
import {
  actionsOf,
  banner,
  createFixture,
  ready,
  setupWhen,
  writeFiles,
} from '../../../support/codex-fixture';
import type { CodexFixture } from '../../../support/codex-fixture';
import { tempDir } from '../../../support/temp';

describe('CodexSetup', () => {
  let fixture: CodexFixture;
  beforeEach(async () => {
    fixture = await createFixture();
    fixture.configure();
  });
  afterEach(() => fixture.close());

  it('is ready without a sign-in or a banner when the configuration has a provider', async () => {
    const codex = fixture.open();
    const seen: Setup[] = [];
    codex.setup.onChange((setup) => seen.push(setup));
    const setup = await setupWhen(codex, ({ ready, models }) => ready && models.length > 0);
    const sandbox = await probeSandbox(await codex.server.connection(), process.platform);
    // A loaded machine may be slow to start, and a fresh Windows has no sandbox yet.
    const shown = seen.flatMap(({ banners }) => banners).filter(({ title }) => title !== 'Starting Codex…');
    assert.deepEqual(
      shown.filter(({ id }) => id !== 'sandbox' || sandbox.state === 'working'),
      [],
    );

    const model = setup.models.find(({ id }) => id === 'gpt-5.5')!;
    assert.deepEqual(
      model.efforts.map(({ id }) => id),
      ['low', 'medium', 'high', 'xhigh'],
    );
    assert.deepEqual([setup.defaultModel, setup.defaultEffort], ['gpt-5.5', model.defaultEffort]);
  });

  it('does not pass on GIT_DIR from a Git hook that started us', async () => {
    fixture.env.GIT_DIR = tempDir();
    assert.equal((await fixture.open().launch()).env.GIT_DIR, undefined);
  });

  it('reads every page of the catalog, and no hidden model', async () => {
    const connection = await fixture.open().server.connection();
    const { data } = await connection.request('model/list', { includeHidden: true, limit: 100 });
    const visible = data.filter(({ hidden }) => !hidden).map(({ model }) => model);
    assert.ok(visible.length > 2 && visible.length < data.length);
    const { models } = await readCatalog(connection, 2);
    assert.deepEqual(
      models.map(({ id }) => id),
      visible,
    );
  });

  it('picks up an edit at a reconnect', async () => {
    const codex = fixture.open();
    await ready(codex);
    fixture.configure({ model: 'local-model', top: 'model_reasoning_effort = "low"' });
    await codex.server.reconnect();
    const { defaultModel, defaultEffort } = await codex.setup.settled();
    assert.deepEqual([defaultModel, defaultEffort], ['local-model', 'low']);
  });

  const broken = [
    {
      what: 'bad syntax',
      toml: 'model = "a"\nx = = 1',
      error: /^config\.toml:2:5: /,
      at: { line: 2, column: 5 },
    },
    {
      what: 'a bad value',
      toml: '\n\nsandbox_mode = "x"',
      error: /variant `x`/,
      at: { line: 3, column: 16 },
    },
    {
      what: 'a missing provider',
      toml: 'model_provider = "x"',
      error: /^Model provider `x` not found$/,
      at: {},
    },
  ];
  for (const { what, toml, error, at } of broken) {
    it(`shows Codex's own error for ${what}, until it is repaired`, async () => {
      writeFiles(fixture.codexHome, { 'config.toml': toml });
      const codex = fixture.open();
      const setup = await codex.setup.settled();
      assert.equal(setup.ready, false);
      assert.deepEqual(setup.banners.map(actionsOf), [['openConfig', 'reconnect']]);
      assert.match(setup.banners[0]!.code!, error);
      assert.deepEqual(codex.setup.configPosition, { path: join(codex.home, 'config.toml'), ...at });

      fixture.configure();
      await codex.server.reconnect();
      assert.equal((await codex.setup.settled()).ready, true);
    });
  }

  it('warns of a setting that Codex ignores, and works meanwhile', async () => {
    fixture.configure({ top: 'modle = "typo"' });
    const codex = fixture.open();
    assert.match((await banner(codex, 'warnings')).code!, /`modle` is ignored/);
    assert.match(fixture.logged.join('\n'), /^\[codex\] .*ERROR codex_app_server: Codex is ignoring/m);
    await ready(codex);
    codex.setup.dismissWarnings();
    assert.deepEqual(codex.setup.current.banners, []);
  });

  it('says why the sandbox cannot start, and what to do', async function () {
    if (process.platform !== 'linux') this.skip();
    // Codex prefers the system's bubblewrap. This one answers as it does where namespaces are forbidden.
    const bin = tempDir();
    const refusal = 'bwrap: setting up uid map: Permission denied';
    const help = '[ "$1" = --help ] && echo --argv0 --perms --as-pid-1 --ro-bind-fd && exit 0';
    writeFiles(bin, { bwrap: `#!/bin/sh\n${help}\necho "${refusal}" >&2\nexit 1\n` }, 0o755);
    fixture.env.PATH = [bin, fixture.env.PATH].join(delimiter);
    const codex = fixture.open();
    const shown = await banner(codex, 'sandbox');
    assert.equal(shown.code, refusal);
    assert.match(shown.detail!, /needs user namespaces/);
    assert.deepEqual(codex.setup.current.banners, [shown]);
    assert.equal(codex.setup.current.ready, true);
  });

  it('reports a Windows sandbox set-up that Codex cannot perform', async () => {
    const codex = fixture.open();
    await ready(codex);
    assert.deepEqual(await probeSandbox(await codex.server.connection(), 'win32'), {
      state: 'notConfigured',
    });
    assert.equal(await codex.setup.setUpSandbox('unelevated'), false);
    const shown = await banner(codex, 'sandbox');
    assert.match(shown.code!, /Windows/);
    assert.equal(actionsOf(shown)[0], 'setUpSandbox');
  });
});
