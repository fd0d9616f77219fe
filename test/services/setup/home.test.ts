import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { writeCodexHome } from '../../support/codex-home';
import { actionsOf, banner, createFixture, ready, runTurn, setupWhen } from '../../support/codex-fixture';
import { writeFiles, type CodexFixture } from '../../support/codex-fixture';
import { text } from '../../support/replies';
import { tempDir } from '../../support/temp';

const read = (...path: string[]) => readFileSync(join(...path), 'utf8');
const SKILL = '---\nname: deploy\ndescription: Ships to the moon\n---\nSteps.\n';

describe('the Codex home', () => {
  let fixture: CodexFixture;
  let source: string;
  beforeEach(async () => {
    fixture = await createFixture();
    source = join(fixture.userHome, '.codex');
  });
  afterEach(() => fixture.close());

  it('is not touched before the first use', () => {
    assert.equal(fixture.open().home, fixture.codexHome);
    assert.deepEqual(readdirSync(fixture.dataFolder), []);
  });

  it('gets working preferences, and neither the login nor the storage', async () => {
    const storage = tempDir();
    const top = `model_instructions_file = "prompt.md"\nsqlite_home = '${storage}'\nprofile = "deep"`;
    writeCodexHome(source, fixture.model.url, {
      top,
      tables: '[profiles.deep]\nmodel_reasoning_effort = "high"',
    });
    const original = `\uFEFF${read(source, 'config.toml').replaceAll('\n', '\r\n')}`;
    writeFiles(source, { 'config.toml': original, 'prompt.md': 'Speak like a pilot.', 'auth.json': '{}' });
    fixture.env.CODEX_SQLITE_HOME = storage;

    const codex = fixture.open();
    const setup = await ready(codex);
    assert.deepEqual([setup.banners, setup.defaultEffort], [[], 'high']);
    fixture.model.push(text('Roger.'));
    assert.equal(await runTurn(codex, fixture.workspace), 'completed');
    assert.match(JSON.stringify(fixture.model.requests[0]?.body), /Speak like a pilot/);
    assert.deepEqual(readdirSync(storage), []);
    assert.equal(existsSync(join(codex.home, 'auth.json')), false);
    assert.equal(read(source, 'config.toml'), original);
    if (process.platform === 'win32') return;
    assert.equal(statSync(codex.home).mode & 0o777, 0o700);
    assert.equal(statSync(join(codex.home, 'config.toml')).mode & 0o777, 0o600);
  });

  it('imports once, also when windows race', async () => {
    writeCodexHome(source, fixture.model.url);
    const windows = [fixture.open(), fixture.open(), fixture.open()];
    await Promise.all(windows.map(ready));
    const configs = readdirSync(fixture.codexHome).filter((name) => name.startsWith('config.toml'));
    assert.deepEqual(configs, ['config.toml']);

    writeCodexHome(source, fixture.model.url, { model: 'later' });
    assert.equal((await ready(fixture.open())).defaultModel, 'gpt-5.5');
  });

  it('starts despite a broken source, says where it is broken, and imports it once repaired', async () => {
    writeFiles(source, { 'config.toml': 'model = "a"\nhint = = "hunter2"\n' });
    const codex = fixture.open();
    const shown = await banner(codex, 'warnings');
    assert.match(shown.code!, /^Your Codex preferences were not imported\. .*config\.toml:2:8: /);
    assert.doesNotMatch([shown.code, ...fixture.logged].join(), /hunter2/);
    assert.deepEqual(codex.setup.configPosition, { path: join(source, 'config.toml'), line: 2, column: 8 });

    writeCodexHome(source, fixture.model.url);
    await codex.server.reconnect();
    assert.deepEqual((await ready(codex)).banners, []);
  });

  it('uses a chosen home as it is', async () => {
    const chosen = writeCodexHome(join(fixture.userHome, 'work'), fixture.model.url, { model: 'mine' });
    const before = [read(chosen, 'config.toml'), statSync(chosen).mode];
    writeFiles(source, { 'AGENTS.md': 'Be brief.' });
    fixture.settings.home = '~/work';
    const codex = fixture.open();
    assert.equal((await ready(codex)).defaultModel, 'mine');
    assert.deepEqual([read(chosen, 'config.toml'), statSync(chosen).mode], before);
    assert.equal(codex.personalFiles, undefined);
    assert.equal(existsSync(fixture.codexHome), false);
  });

  it('says so when the chosen home is missing, or the private one cannot be made', async () => {
    writeFiles(fixture.dataFolder, { 'codex-home': 'a file' });
    assert.equal((await banner(fixture.open(), 'server')).title, 'The Codex home cannot be set up');
    const typo = (fixture.env.WHEELHOUSE_CODEX_HOME = join(fixture.userHome, 'typo'));
    const { detail } = await banner(fixture.open(), 'server');
    assert.equal(detail, `${typo} is not an existing folder. Correct WHEELHOUSE_CODEX_HOME.`);
  });

  describe('personal files', () => {
    beforeEach(() => {
      fixture.configure();
      writeFiles(source, {
        'AGENTS.md': 'Always mention the tide.',
        'skills/deploy/SKILL.md': SKILL,
        'skills/.system/built-in/SKILL.md': SKILL,
        'rules/default.rules': 'prefix_rule(pattern=["ls"], decision="allow")\n',
      });
    });

    it('are offered, and reach the model once copied', async () => {
      const codex = fixture.open();
      const shown = await banner(codex, 'personalFiles');
      assert.match(shown.detail!, /copy AGENTS\.md, 1 skill, and 1 rules file from /);
      assert.deepEqual(actionsOf(shown), ['importPersonalFiles', 'skipPersonalFiles']);

      const copied = ['AGENTS.md', 'skills/deploy', 'rules/default.rules'];
      assert.deepEqual(await codex.personalFiles!.copy(), { copied, failures: [] });
      assert.deepEqual(codex.setup.current.banners, []);
      fixture.model.push(text('Hi.'));
      await runTurn(codex, fixture.workspace);
      assert.match(JSON.stringify(fixture.model.requests[0]?.body), /Always mention the tide/);
      assert.match(JSON.stringify(fixture.model.requests[0]?.body), /- deploy: /);
    });

    it('are offered only once, and can still be copied later', async () => {
      const codex = fixture.open();
      await banner(codex, 'personalFiles');
      await codex.personalFiles!.closeOffer();
      await setupWhen(codex, ({ banners }) => banners.length === 0);
      const later = fixture.open().personalFiles!;
      assert.deepEqual(await later.offer(), []);
      assert.equal((await later.copy()).copied.length, 3);
    });

    it('never overwrite, and never mix two skills', async () => {
      writeFiles(fixture.codexHome, { 'AGENTS.md': 'Mine.', 'skills/deploy/notes.md': 'Mine too.' });
      assert.deepEqual((await fixture.open().personalFiles!.copy()).copied, ['rules/default.rules']);
      assert.equal(read(fixture.codexHome, 'AGENTS.md'), 'Mine.');
      assert.deepEqual(readdirSync(join(fixture.codexHome, 'skills/deploy')), ['notes.md']);
    });

    it('leave nothing of a skill that cannot be copied, and name it', async () => {
      symlinkSync(join(source, 'gone'), join(source, 'skills/deploy/link'), 'junction');
      const { copied, failures } = await fixture.open().personalFiles!.copy();
      assert.deepEqual(copied, ['AGENTS.md', 'rules/default.rules']);
      assert.match(failures.join(), /^skills\/deploy: ENOENT/);
      assert.equal(existsSync(join(fixture.codexHome, 'skills/deploy')), false);
    });
  });
});
