import fc from 'fast-check';
import assert from 'node:assert/strict';
import { environmentPolicy } from '../../../../src/services/codex/protocol/permissions/environment-policy';
import {
  canWriteWorkspace,
  flattenProfile,
  toReadOnly,
  toWritable,
} from '../../../../src/services/codex/protocol/permissions/permission-profiles';
import {
  isSameTomlValue,
  mismatchedTomlKeys,
  patchToml,
} from '../../../../src/services/platform/files/toml-table';
import { accessChoice, effectiveAccess } from '../../../../src/shared/access-choices';
import type { Access } from '../../../../src/shared/conversation';

const SEEDED = { seed: 1, numRuns: 200 };

describe('profiles built on the user’s', () => {
  const access = fc.constantFrom('read', 'write', 'deny');
  const rules = (...keys: string[]) => fc.dictionary(fc.constantFrom(...keys), access);
  const filesystem = fc
    .tuple(rules('/a', '~/b', ':tmpdir'), rules('private', '**/*.env'))
    .map(([paths, roots]) => ({ ...paths, ':workspace_roots': roots }));
  const profiles = fc
    .tuple(fc.constantFrom(':workspace', ':read-only', 'managed'), filesystem, filesystem)
    .map(([root, inherited, own]) => ({
      parent: { extends: root, filesystem: inherited, network: { enabled: true } },
      mine: { extends: 'parent', filesystem: own },
    }));
  const denied = (profile: object) =>
    JSON.stringify(profile)
      .match(/"[^"]+":"deny"/g)
      ?.sort();

  it('keep every deny rule, and read-only has no other right', () => {
    const property = fc.property(profiles, (tables) => {
      const own = flattenProfile('mine', tables);
      assert.deepEqual(mismatchedTomlKeys({ filesystem: tables.mine.filesystem }, own), []);
      assert.deepEqual([denied(toReadOnly(own)), denied(toWritable(own))], [denied(own), denied(own)]);
      assert.doesNotMatch(JSON.stringify(toReadOnly(own)), /"write"|":workspace"|true/);
      assert.ok(canWriteWorkspace(toWritable(own)));
    });
    fc.assert(property, SEEDED);
  });

  it('withhold variables in the syntax that the user’s policy uses', () => {
    const set = { CI: '1' };
    assert.deepEqual(environmentPolicy({ exclude: ['A'], include_only: ['B'] }, ['C'], set), {
      exclude: ['A', 'C'],
      include_only: ['B', 'CI'],
      set,
    });
    assert.deepEqual(environmentPolicy({ filters: { A: 'exclude' } }, ['C'], set), {
      filters: { A: 'exclude', C: 'exclude' },
      set,
    });
  });

  it('fall back to less access when the chosen one is not offered', () => {
    const offering = (configured: Access, ...ids: Access[]) => ({
      configured,
      choices: [configured, ...ids].map(accessChoice),
    });
    assert.equal(effectiveAccess('profile:gone', offering('full', 'read-only', 'workspace')), 'read-only');
    assert.equal(effectiveAccess('workspace', offering('profile:corp', 'read-only')), 'profile:corp');
    assert.equal(effectiveAccess('default', offering('full', 'workspace'), true), 'workspace');
    assert.equal(effectiveAccess('full', offering('full', 'workspace'), true), 'full');
  });
});

describe('merging configurations', () => {
  const leaf = fc.oneof(fc.nat(2), fc.array(fc.nat(1), { maxLength: 2 }));
  const keys = fc.constantFrom('a', 'b', 'constructor');
  const table = fc.dictionary(keys, fc.oneof(leaf, fc.dictionary(keys, leaf, { minKeys: 1 })));

  it('follows the source where the copy is unedited, and keeps the copy where the source is unchanged', () => {
    const property = fc.property(table, table, (one, other) => {
      assert.ok(isSameTomlValue(patchToml(one, one, other), other));
      assert.ok(isSameTomlValue(patchToml(other, one, one), other));
      assert.deepEqual(mismatchedTomlKeys(one, patchToml(one, undefined, other)), []);
    });
    fc.assert(property, SEEDED);
  });
});
