// @slow
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { gatePasses } from '../../../../src/services/gate/conditions';
import { RunRepository } from '../../../../src/services/gate/runs/state/run-repository';
import { openDatabase, type Database } from '../../../../src/services/platform/database/database';
import { MIGRATIONS } from '../../../../src/services/platform/database/migrations';
import { RunStore } from '../../../../src/services/gate/runs/state/run-store';
import * as gated from '../../../support/gated-project';
import { rightAttempt, sumOf, wrongAttempt } from '../../../support/gated-project';
import { gate } from '../../../support/replies';
import { ADDS, assertStopped, lastPrompt, QUICK, runWhen, useRuns } from '../runs-fixture';

describe('a resumed run', () => {
  const suite = useRuns({ unsandboxed: true });
  let database: Database;
  before(() => (database = openDatabase(join(suite.fixture.dataDir, 'wheelhouse.db'), MIGRATIONS)));
  after(() => database.close());

  async function failed() {
    const created = await suite.create(ADDS, { limits: { loops: 1 } });
    suite.model.push(...wrongAttempt());
    assertStopped(await created.drive(), 'failed');
    return created;
  }

  it('is found by its name, and gets a new objective and prompt in the same conversation', async () => {
    const { id, project, drive, reopen } = await failed();
    await assert.rejects(suite.runs.create(project.request()), /“sum” is still open/);
    await assert.rejects(reopen({ name: 'other' }), /no run named “other”/);
    const { profilePath, templatePath } = project;
    const instructions = { objective: 'Add them', prompt: 'Use a plus.' };
    assert.equal((await reopen({ name: 'Sum', profilePath, templatePath, ...instructions })).id, id);
    suite.model.push(...rightAttempt());
    assertStopped(await drive(), 'passed');
    assert.match(lastPrompt(suite.model.requests[2]!), /have changed[^]*Add them[^]*Use a plus/);
    assert.match(JSON.stringify(suite.model.requests[2]!.body.input), /The sum is fixed/);
  });

  it('continues as a new run if it had finished and there is a new prompt', async () => {
    const { id, drive, reopen } = await suite.create(QUICK);
    suite.model.push(...gated.addsNote(), ...gated.addsNote('Commented.'));
    const { conversationId } = await drive();
    assert.equal((await reopen()).id, id);
    const next = await suite.runs.drive((await reopen({ prompt: 'Add a comment.' })).id);
    assertStopped(next, 'passed');
    assert.ok(next.id !== id && next.conversationId === conversationId);
    assert.match(lastPrompt(suite.model.requests[2]!), /Add a comment/);
  });

  it('is superseded by another profile, or by an edit that the user made to its profile', async () => {
    const { id, project, drive, reopen } = await failed();
    project.write({ [gated.PROFILE_FILE]: JSON.stringify(QUICK), 'other.json': JSON.stringify(ADDS) });
    assertStopped(await drive(), 'failed', /differs from the profile/);
    const second = await reopen();
    const third = await reopen({ profilePath: join(project.folder, 'other.json') });
    assert.partialDeepStrictEqual(await suite.runs.list([project.folder]), [
      { id: third.id, name: 'sum', profile: { id: 'other' }, tasks: [{ id: 'fix-sum', status: 'pending' }] },
      { id: second.id, status: 'SUPERSEDED', supersededBy: third.id, checks: [{ id: 'ok' }] },
      { id, status: 'SUPERSEDED', supersededBy: second.id },
    ]);
    assertStopped(await drive(), 'failed', /newer run/);
  });

  it('passes without a turn after the user fixes the failure by hand', async () => {
    const { project, drive } = await failed();
    project.write({ [gated.SOURCE_FILE]: sumOf('a + b') });
    assertStopped(await drive(), 'passed');
    assert.equal(suite.model.requests.length, 2);
  });

  it('closes only on the files that were verified', async () => {
    const { id, project } = await failed();
    project.write({ [gated.SOURCE_FILE]: sumOf('a + b') });
    assert.ok(gatePasses((await suite.runs.verify(id)).gate));
    project.write({ [gated.SOURCE_FILE]: sumOf('b + a') });
    assert.equal((await suite.runs.close(id)).status, 'READY_TO_FINISH');
    await suite.runs.verify(id);
    assert.equal((await suite.runs.close(id)).status, 'FINISHED');
  });

  it('is seen and stopped from another window, which cannot work on it meanwhile', async () => {
    const { id, drive } = await suite.create(QUICK);
    const other = suite.fixture.openWindow('Second');
    const turn = gate();
    suite.model.push([turn.step], ...gated.addsNote());
    const driving = drive();
    await turn.reached;
    assert.equal((await other.runs.get(id))?.ownerLabel, 'First');
    await assert.rejects(other.runs.drive(id), /active in “First”/);
    await other.runs.stop(id);
    assertStopped(await driving, 'stopped');

    const seen = runWhen(suite.runs, id, ({ status }) => status === 'FINISHED');
    assertStopped(await other.runs.drive(id), 'passed');
    await seen;
    await other.close();
  });

  it('can be judged after it has finished, because its snapshots are kept', async () => {
    const { id, drive } = await suite.create(QUICK);
    suite.model.push(...gated.addsNote());
    assertStopped(await drive(), 'passed');
    const records = new RunRepository(new RunStore(database));
    const verified = records.store.read(id, 'verification')?.tree?.map(([, snapshot]) => snapshot);
    assert.equal(verified?.length, 1);
    assert.partialDeepStrictEqual(records.roots().snapshots, verified);
  });

  it('does not pass with any part of its state missing or damaged', async () => {
    const { id, drive } = await suite.create(QUICK);
    suite.model.push(...gated.addsNote());
    assertStopped(await drive(), 'passed');
    const damages = [
      [`part = part || '-gone'`, `part = replace(part, '-gone', '')`],
      [`body = '{' || body`, 'body = substr(body, 2)'],
    ];
    for (const part of ['record', 'baseline', 'verification']) {
      const set = (change?: string) =>
        database
          .prepare(`UPDATE run_parts SET ${change} WHERE run_id = ? AND part LIKE ?`)
          .run(id, `${part}%`);
      for (const [damage, repair] of damages) {
        set(damage);
        assert.ok(!gatePasses((await suite.runs.judge(id)).gate), part);
        assertStopped(await drive(), 'failed');
        set(repair);
      }
    }
    assertStopped(await drive(), 'passed');
  });
});
