import assert from 'node:assert/strict';
import { installCliLauncher } from '../../src/services/cli-launcher/install-launcher';
import { DataFolder } from '../../src/services/platform/files/data-folder';
import { openDatabase } from '../../src/services/platform/database/database';
import { MIGRATIONS } from '../../src/services/platform/database/migrations';
import { UsageStore } from '../../src/services/usage/usage-store';
import { rightAttempt, TEMPLATE_FILE, writeGatedProject } from '../support/gated-project';
import { builtScript, createCli, type Cli } from './fixture';

describe('a gated run without an editor', () => {
  let cli: Cli;
  before(async () => (cli = await createCli()));
  after(() => cli.close());

  it('follows the prompt rules that the editor recorded, and counts each request once', async () => {
    const data = new DataFolder(cli.env, cli.home);
    const promptRules = { injectionEnabled: true, injections: ['Recorded by the editor.'] };
    await installCliLauncher(data, builtScript(), { node: process.execPath, codex: {}, promptRules });
    writeGatedProject(cli.workspace);
    cli.model.push(...rightAttempt());
    await cli.exits(0, ['run', '--objective', 'Make the sum right', '--tasks', TEMPLATE_FILE]);

    assert.match(JSON.stringify(cli.model.requests[0]?.body), /Recorded by the editor\.\\n\\nYou are Codex/);
    const database = openDatabase(data.database, MIGRATIONS);
    const records = new UsageStore(database, cli.codexHome).since('');
    database.close();
    assert.deepEqual(
      records.map(({ input }) => input),
      [100 * cli.model.requests.length],
    );
  }).timeout(90_000);
});
