import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { importGuiRules } from '../../../../src/services/other-tools/codex-gui/import-rules';
import { createPrivateEnvironment } from '../../../support/private-environment';

describe('importing prompt rules from Codex GUI', () => {
  it('adds the rules of Codex GUI that are new, and reports a file of another kind', async () => {
    const file = join(createPrivateEnvironment().home, 'rules.json');
    const theirs = {
      filterEnabled: true,
      filterRules: ['mine', { text: 'b', enabled: false }],
      injectionPrompts: ['c'],
    };
    writeFileSync(file, `\ufeff${JSON.stringify(theirs)}\r\n`);
    assert.deepEqual(await importGuiRules(file, { filters: ['mine'] }), {
      filters: ['mine', { text: 'b', enabled: false }],
      injections: ['c'],
      added: 2,
    });

    writeFileSync(file, '{ "name": "something else" }');
    await assert.rejects(importGuiRules(file, {}), /has no "filterRules"/);
  });
});
