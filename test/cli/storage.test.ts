import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { damageTable, scribble } from '../support/damage';
import { TEMPLATE_FILE, writeGatedProject } from '../support/gated-project';
import { poll } from '../support/poll';
import { tempDir } from '../support/temp';
import { builtScript, createCli, printed, type Cli } from './fixture';

describe('the command line without a usable database', function () {
  this.timeout(90_000);
  let cli: Cli;
  beforeEach(async () => (cli = await createCli()));
  afterEach(() => cli.close());

  it('reports damage, stops a running service, and moves the database to damaged/ next time', async () => {
    const service = cli.spawn(['service', 'run']);
    await printed(service.stderr, /is running monitors/);
    // The service reads the runs once as it starts, and would find the damage first.
    await poll('the inbox', () => existsSync(join(cli.dataFolder, 'duties', 'inbox-computed')));
    damageTable(join(cli.dataFolder, 'wheelhouse.db'), 'runs');
    const damage = /error: \S+wheelhouse\.db is damaged.*run the command again/;
    assert.match((await cli.exits(1, ['task-history'])).stderr, damage);

    const { stdout, stderr } = await cli.exits(0, ['task-history', '--json']);
    assert.deepEqual(JSON.parse(stdout), []);
    assert.match(stderr, /A damaged database was moved to \S+wheelhouse\.db/);
    assert.equal((await service).exitCode, 1);
    assert.match((await service).stderr, damage);
    assert.match((await cli.exits(0, ['doctor'])).stdout, /WARNING data +A damaged database was moved to/);
  });

  it('suggests a new run instead of a resume once an open run’s snapshots are gone', async () => {
    writeGatedProject(cli.workspace);
    const run = ['run', '--task-name', 'sum', '--objective', 'Add', '--tasks', TEMPLATE_FILE];
    await cli.spawn(run);
    assert.match((await cli.exits(2, run)).stderr, /still open.*wheelhouse resume.*--force/);
    scribble(join(cli.dataFolder, 'snapshots.db'), 0, 100);
    for (const command of ['gate', 'resume'])
      assert.match((await cli.exits(1, [command])).stdout, /Next\s+Repeat .* add --force\.\s*$/);
  });

  it('names the variable to set when the data folder cannot be made', async () => {
    const file = join(tempDir(), 'file');
    writeFileSync(file, '');
    const { stderr } = await cli.exits(1, ['status'], { env: { WHEELHOUSE_HOME: file } });
    assert.match(stderr, /cannot make its data folder \(EEXIST.*file.*WHEELHOUSE_HOME/);
  });

  it('says why SQLite cannot load, and what to do', async function () {
    const dist = tempDir('dist');
    cpSync(dirname(builtScript()), dist, { recursive: true });
    const failure = async () => (await cli.exits(1, ['status'], { script: join(dist, 'cli.js') })).stderr;

    if (process.platform === 'linux' && 'glibcVersionRuntime' in Object(process.report.getReport()).header) {
      // A binary that asks for a glibc of the future fails as ours does on an old one.
      const binary = join(dist, 'prebuilds', `linux-${process.arch}.node`);
      writeFileSync(binary, readFileSync(binary, 'latin1').replaceAll('GLIBC_2.34', 'GLIBC_9.34'), 'latin1');
      assert.match(
        await failure(),
        /^error: Wheelhouse cannot load SQLite.*needs glibc 2\.34.*GLIBC_9\.34.*$/,
      );
    }
    rmSync(join(dist, 'prebuilds'), { recursive: true });
    assert.match(await failure(), /^error: Wheelhouse cannot load SQLite.*Install Wheelhouse again.*$/);
  });
});
