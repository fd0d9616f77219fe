import assert from 'node:assert/strict';
import { loadTemplate } from '../../../../src/services/gate/profiles';
import { assertFault, saved, variantsOf } from './fixture';

const TEMPLATE = {
  tasks: [
    { id: 'a' },
    { id: 'b', title: 'B', description: 'Do\nit', required: false, owner_hint: 'main-agent', source: 'x' },
    { id: 'c', owner: 'me', owner_hint: 'you', depends_on: ['a'], parallel_group: 'g', modules: ['ui'] },
  ],
};

describe('a task template', () => {
  it('takes codex-control’s fields, with its defaults', async () => {
    const plain = { description: '', required: true, owner: 'worker-agent', dependsOn: [], modules: [] };
    assert.deepEqual(await loadTemplate(saved(TEMPLATE)), [
      { ...plain, id: 'a', title: 'a' },
      { ...plain, id: 'b', title: 'B', description: 'Do\nit', required: false, owner: 'main-agent' },
      { ...plain, id: 'c', title: 'c', owner: 'me', dependsOn: ['a'], parallelGroup: 'g', modules: ['ui'] },
    ]);
  });

  it('is the same with a BOM, CRLF, comments, trailing commas, capitals and extra keys', async () => {
    const clean = await loadTemplate(saved(TEMPLATE));
    for (const text of variantsOf(TEMPLATE)) assert.deepEqual(await loadTemplate(saved(text)), clean, text);
  });

  it('names file, line and cause for a fault', async () => {
    const withTask = (task: string) =>
      loadTemplate(saved(`{"tasks": [\n{"id": "a", "depends_on": "b"},\n${task}\n]}`));
    await assertFault(withTask('{"id": "b", "depends_on": "a"}'), 2, /cycle: a > b > a/);
    await assertFault(withTask('{"id": "c"}'), 2, /no task has that id/);
    await assertFault(withTask('{"title": "B"}'), 3, /"tasks\[1\]\.id" is missing/);
    await assertFault(withTask('{"id": "b", "needs": []}'), 3, /Did you mean "depends_on"/);
  });
});
