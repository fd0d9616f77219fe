import type { Command } from 'commander';
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { requireFitNode } from '../../services/platform/node-version';
import { messageOf } from '../../shared/errors';
import type { Finding } from '../doctor/finding';
import { examineCodex, examineGit, examineStorage, examineVersions } from '../doctor/installation';
import { examineMonitors } from '../doctor/monitors';
import { tryTheGate } from '../doctor/trial';
import { EXIT } from '../output/exit-codes';
import { jsonFlag, type ReportFlags } from '../flags/common';
import { print, printJson } from '../output/terminal';
import type { Runtime } from '../runtime/runtime';

const EXAMINATIONS = {
  wheelhouse: examineVersions,
  data: examineStorage,
  codex: examineCodex,
  monitors: examineMonitors,
  git: examineGit,
  gate: tryTheGate,
};

export function registerDoctor(program: Command, runtime: Runtime): void {
  program
    .command('doctor')
    .description('check the installation, and try the gate on a sample')
    .aliases(['self-test', 'plan-self-test', 'wrapper-self-test', 'orchestration-self-test'])
    .addOption(jsonFlag())
    .action((flags: ReportFlags) => examine(runtime, flags));
}

async function examine(runtime: Runtime, { json }: ReportFlags): Promise<void> {
  requireFitNode();
  const scratch = await realpath(await mkdtemp(join(tmpdir(), 'wheelhouse-doctor-')));
  const findings: Finding[] = [];
  const note = (finding: Finding): void => {
    findings.push(finding);
    const { status, id, detail } = finding;
    if (!json) print(`${status.toUpperCase().padEnd(7)} ${id.padEnd(10)} ${detail.replaceAll('\n', ' ')}`);
  };
  try {
    for (const [id, examination] of Object.entries(EXAMINATIONS)) {
      runtime.stop.throwIfAborted();
      try {
        for await (const finding of examination(runtime, scratch)) note(finding);
      } catch (error) {
        note({ id, status: 'failed', detail: messageOf(error) });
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
