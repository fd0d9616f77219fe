import type { Command } from 'commander';
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { requireSupportedNode } from '../../services/platform/node-version';
import { messageOf } from '../../shared/errors';
import { checkAutomation } from '../doctor/check-automation';
import { checkCodex, checkGit, checkStorage, checkVersions } from '../doctor/check-installation';
import type { DoctorFinding } from '../doctor/doctor-finding';
import { selfTestGate } from '../doctor/self-test-gate';
import { jsonFlag, type ReportFlags } from '../flags/common-flags';
import { EXIT } from '../output/exit-codes';
import { print, printJson } from '../output/terminal';
import type { CliRuntime } from '../runtime/cli-runtime';

/** Each of codex-control's four self-tests runs `doctor`. */
const SELF_TESTS = ['self-test', 'plan-self-test', 'wrapper-self-test', 'orchestration-self-test'];

const CHECKS = {
  wheelhouse: checkVersions,
  data: checkStorage,
  codex: checkCodex,
  monitors: checkAutomation,
  git: checkGit,
  gate: selfTestGate,
};

export function addDoctorCommand(program: Command, runtime: CliRuntime): void {
  program
    .command('doctor')
    .aliases(SELF_TESTS)
    .description('check the installation, and try the gate on a sample')
    .addOption(jsonFlag())
    .action((flags: ReportFlags) => runDoctor(runtime, flags));
}

async function runDoctor(runtime: CliRuntime, { json }: ReportFlags): Promise<void> {
  requireSupportedNode();
  const scratch = await realpath(await mkdtemp(join(tmpdir(), 'wheelhouse-doctor-')));
  const findings: DoctorFinding[] = [];
  const record = (finding: DoctorFinding): void => {
    findings.push(finding);
    const { status, id, detail } = finding;
    if (!json) print(`${status.toUpperCase().padEnd(7)} ${id.padEnd(10)} ${detail.replaceAll('\n', ' ')}`);
  };
  try {
    for (const [id, check] of Object.entries(CHECKS)) {
      runtime.stop.throwIfAborted();
      try {
        for await (const finding of check(runtime, scratch)) record(finding);
      } catch (error) {
        record({ id, status: 'failed', detail: messageOf(error) });
      }
    }
  } finally {
    await runtime.close();
    await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
  }

  const passed = findings.every(({ status }) => status !== 'failed');
  process.exitCode = passed ? EXIT.done : EXIT.failed;
  if (json) printJson({ passed, findings });
  else print(passed ? 'Passed: the installation works.' : 'Failed: see above.');
}
