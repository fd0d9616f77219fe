// The built `wheelhouse verify`, from its start to its exit, against a shell that runs the same commands.
import { execa } from 'execa';
import assert from 'node:assert/strict';
import { createCli } from '../cli/fixture';
import { writeFiles } from '../support/codex-fixture';
import { type Row, takeTurns, time } from './measure';

const CHECKS = 20;
const COMMAND = ['sleep', '0.5'];
const ROUNDS = 3;

export async function benchVerify(): Promise<Row[]> {
  const cli = await createCli();
  try {
    const checks = Array.from({ length: CHECKS }, (_, index) => ({ id: `check-${index}`, command: COMMAND }));
    writeFiles(cli.workspace, { '.codex/wheelhouse/profiles/bench.json': JSON.stringify({ checks }) });
    const loop = `for id in ${checks.map(({ id }) => id).join(' ')}; do ${COMMAND.join(' ')} || exit; done`;
    const verify = async (): Promise<void> => {
      const { stdout } = await cli.exits(0, ['verify']);
      assert.match(stdout, new RegExp(`Passed: ${CHECKS} of ${CHECKS}`));
    };
    // This builds the CLI and creates the database, so that `verify` has to look for an open run.
    await cli.exits(0, ['monitor', 'list']);

    const [value = NaN, baseline] = await takeTurns(ROUNDS, [
      () => time(verify),
      () => time(() => execa('sh', ['-c', loop])),
    ]);
    return [{ name: '20 checks of 0.5 s, against a shell loop', unit: 'ms', value, baseline, target: 1.05 }];
  } finally {
    await cli.close();
  }
}
