import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { DEMO_MODEL, demoReply } from '../../../scripts/demo/model';
import { ROOT } from '../../../scripts/tooling/paths';
import { proposeProfile } from '../../../src/services/gate/profiles';
import { writeFiles } from '../../support/codex-fixture';
import { PROFILE_FILE } from '../../support/gated-project';
import { tempDir } from '../../support/temp';
import { assertStopped, useRuns } from './runs-fixture';

describe('the demo’s gated run', () => {
  const suite = useRuns();

  it('passes after one rework, with the proposed profile and a generated plan', async () => {
    const folder = tempDir('corner-shop');
    cpSync(join(ROOT, 'scripts', 'demo', 'sample'), folder, { recursive: true });
    writeFiles(folder, { [PROFILE_FILE]: (await proposeProfile(folder)).text });
    suite.model.push(...Array(7).fill(demoReply));

    const { id } = await suite.runs.create({
      folder,
      objective: 'Give ten of an item the bulk discount',
      profilePath: join(folder, PROFILE_FILE),
      model: DEMO_MODEL,
    });
    const run = await suite.runs.drive(id);

    assertStopped(run, 'passed');
    assert.equal(run.failures.length, 1);
    assert.match(run.failures[0]!.details, /nine of an item/);
  });
});
