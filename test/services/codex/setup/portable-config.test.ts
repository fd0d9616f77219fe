import fc from 'fast-check';
import assert from 'node:assert/strict';
import { join, resolve } from 'node:path';
import { parse, stringify } from 'smol-toml';
import { configForPrivateHome } from '../../../../src/services/codex/setup/portable-config';
import { formatToml, parseToml } from '../../../../src/services/platform/files/toml-table';

const from = resolve('/users/ada/.codex');
const to = resolve('/users/ada/.wheelhouse/codex-home');
const plain = (value: unknown) => JSON.parse(JSON.stringify(value));
const importPreferences = (toml: string, source: string, home: string) =>
  formatToml(configForPrivateHome(parseToml(Buffer.from(toml)), source, home));
const imported = (config: object) => plain(parse(importPreferences(stringify(config), from, to)));

describe('the configuration for a private home', () => {
  it('omits the storage and log paths, also in profiles', () => {
    const left = { sqlite_home: '/db', log_dir: '/logs' };
    const config = { model: 'a', ...left, profiles: { work: { model: 'b', ...left } } };
    assert.deepEqual(imported(config), { model: 'a', profiles: { work: { model: 'b' } } });
  });

  it('keeps the credential store and history settings', () => {
    const config = { cli_auth_credentials_store: 'keyring', history: { persistence: 'none' } };
    assert.deepEqual(imported(config), config);
  });

  it('moves the trust of the home’s own hooks, and of no others', () => {
    const state = (home: string) => ({
      [`${join(home, 'hooks.json')}:stop:0:0`]: { trusted_hash: 'a' },
      [`${join(from, 'project', '.codex', 'hooks.json')}:stop:0:0`]: { trusted_hash: 'b' },
    });
    assert.deepEqual(imported({ hooks: { state: state(from) } }), { hooks: { state: state(to) } });
  });

  it('applies the chosen profile, key by key', () => {
    const work = { model: 'b', features: { apps: false }, log_dir: '/logs' };
    const config = imported({ profile: 'work', model: 'a', features: { plugins: true }, profiles: { work } });
    delete config.profiles;
    assert.deepEqual(config, { model: 'b', features: { plugins: true, apps: false } });
  });

  it('resolves relative paths against the old home, and changes no other text', () => {
    const config = imported({
      agents: {
        max_depth: 2,
        reviewer: { config_file: './agents/reviewer.toml', description: './not-a-path' },
      },
      sandbox_workspace_write: { writable_roots: ['../cache', '~/build', resolve('/data')] },
      profiles: { work: { model_instructions_file: 'work.md' } },
    });
    const reviewer = { config_file: join(to, 'agents/reviewer.toml'), description: './not-a-path' };
    assert.deepEqual(config.agents, { max_depth: 2, reviewer });
    const roots = [resolve('/users/ada/cache'), '~/build', resolve('/data')];
    assert.deepEqual(config.sandbox_workspace_write.writable_roots, roots);
    assert.equal(config.profiles.work.model_instructions_file, join(from, 'work.md'));
  });

  it('keeps a skill turned off after it is copied', () => {
    const off = (path: string) => ({ path, enabled: false });
    const config = imported({ skills: { config: [off('skills/a/SKILL.md'), off(resolve('/skills/b'))] } });
    assert.deepEqual(config.skills.config, [off(join(to, 'skills/a/SKILL.md')), off(resolve('/skills/b'))]);
  });

  it('keeps the kind and size of numbers', () => {
    const toml = 'float = 10.0\nwhole = 10\nlarge = 9223372036854775807\n';
    assert.equal(importPreferences(toml, from, to), toml);
  });

  it('keeps whatever it does not know, and changes nothing the second time', () => {
    const key = fc.string({ unit: 'grapheme' }).map((name) => `x${name}`);
    const scalar = fc.oneof(fc.string({ unit: 'grapheme' }), fc.integer(), fc.boolean());
    const table = fc.dictionary(key, fc.oneof(scalar, fc.array(scalar), fc.dictionary(key, scalar)));
    const property = fc.property(table, (config) => {
      assert.deepEqual(imported(config), plain(config));
      const once = importPreferences(stringify(config), from, to);
      assert.equal(importPreferences(once, from, to), once);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });
});
