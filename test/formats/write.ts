// `node test/formats/write.mjs` uses the product, and saves what it stored as the fixture of the current format.
import Sqlite from 'better-sqlite3';
import assert from 'node:assert/strict';
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTick } from 'node:timers/promises';
import { ROOT } from '../../scripts/tooling/paths';
import { runMain } from '../../scripts/tooling/run-main';
import { MIGRATIONS } from '../../src/services/platform/database/migrations';
import { createAccountsFixture } from '../services/codex/accounts/fixture';
import { writeFiles } from '../support/codex-fixture';
import { dumpHome } from './stored-folder';
import { useEverything } from './use-everything';

/** Codex's prompts are long, and not ours to publish. */
const PROMPT = 'You are a coding agent.';
const SHORTEN_PROMPTS = `DELETE FROM model_prompts WHERE model <> 'gpt-5.5';
  UPDATE model_prompts SET prompt = '${PROMPT}'`;

function shortenCatalogs(folder: string): void {
  for (const name of globSync('*/models-*.json', { cwd: folder })) {
    const shorten = (_key: string, value: unknown) =>
      typeof value === 'string' && value.length > 100 ? PROMPT : value;
    writeFiles(folder, {
      [name]: JSON.stringify(JSON.parse(readFileSync(join(folder, name), 'utf8')), shorten),
    });
  }
}

runMain(async () => {
  const fixture = await createAccountsFixture();
  try {
    const beginUndo = await useEverything(fixture);
    const database = new Sqlite(join(fixture.dataDir, 'wheelhouse.db')).exec(SHORTEN_PROMPTS);
    shortenCatalogs(join(fixture.dataDir, 'accounts'));
    const undoing = beginUndo();
    // Dump in the middle of an undo, as if the process had been killed there, so that temporary rows are kept too.
    const missed = undoing.then((result) =>
      assert.fail(`The undo had no journal: ${JSON.stringify(result)}`),
    );
    while (!database.prepare('SELECT 1 FROM journals').get()) await Promise.race([nextTick(), missed]);
    const files = dumpHome(fixture.home);
    await undoing;
    database.close();

    for (const path of [ROOT, process.execPath, join(fixture.home, '..')])
      assert.ok(!JSON.stringify(files).includes(path), `The fixture names ${path}.`);
    const folder = join(__dirname, String(MIGRATIONS.length));
    writeFiles(folder, files);
    console.log(`Wrote ${folder}`);
    return 0;
  } finally {
    await fixture.close();
  }
});
