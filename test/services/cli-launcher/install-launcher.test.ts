// @slow
import { execa } from 'execa';
import assert from 'node:assert/strict';
import { readFileSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { installCliLauncher } from '../../../src/services/cli-launcher/install-launcher';
import { DataFolder } from '../../../src/services/platform/files/data-folder';
import { builtScript, createCli, type Cli } from '../../cli/fixture';
import { tempDir } from '../../support/temp';

describe('the installed command line', function () {
  this.timeout(90_000);
  let cli: Cli;
  let data: DataFolder;
  beforeEach(async () => {
    cli = await createCli();
    data = new DataFolder(cli.env, cli.userHome);
  });
  afterEach(() => cli.close());

  it('has a launcher that takes odd paths and arguments, and is written only on change', async () => {
    const odd = join(tempDir(`it's $HOME "100%" \`项目\``), 'dist');
    symlinkSync(dirname(builtScript()), odd);
    const install = () =>
      installCliLauncher(data, join(odd, 'cli.js'), { node: process.execPath, codex: {} }, 'win32');
    const launcher = join(data.bin, 'wheelhouse');
    await install();
    const { ino } = statSync(launcher);
    await install();
    assert.equal(statSync(launcher).ino, ino);

    const options = { cwd: cli.workspace, env: cli.env, reject: false };
    const { exitCode, stderr } = await execa(launcher, ['status', '-TaskName', 'a $b *'], options);
    assert.deepEqual([exitCode, stderr.includes('no run named "a $b *"')], [2, true]);
    assert.match(readFileSync(`${launcher}.cmd`, 'utf8'), /\r\nchcp 65001 .*\r\n".*100%%.*cli\.js" %\*\r\n/);
  });
});
