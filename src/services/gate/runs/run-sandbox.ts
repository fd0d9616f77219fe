import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { firstLine } from '../../../shared/format';
import type { CheckResult } from '../../../shared/gate';
import { passesOn, variablesSetBy } from '../../codex/protocol/environment-policy';
import type { Conversations } from '../../conversations/conversations';
import type { Worktrees } from '../../worktrees/worktrees';
import { trySandbox, type RunChecksOptions, type Sandbox } from '../checks';
import { homeOf } from '../checks/invocation';
import { NOT_CONFINED } from '../checks/run-check';
import { isSandboxed, withheldFrom } from '../checks/sandbox';
import { findSandboxFault } from '../checks/sandbox-faults';
import { Halted, sentence } from './halts';
import { hasAgent, variablesOf } from './record';
import type { SandboxSource } from './sandbox-source';
import type { Shift } from './shift';

/** Gives a run's checks the rights of its agent, and suggests grants where those are not enough. */
export class RunSandbox {
  private readonly started = new WeakSet<Shift>();

  constructor(
    private readonly source: SandboxSource,
    private readonly conversations: Conversations,
    private readonly worktrees: Worktrees,
    private readonly logs: string,
  ) {}

  /** Stops the run if its checks need a sandbox that cannot start. */
  async optionsFor(shift: Shift): Promise<Pick<RunChecksOptions, 'sandbox' | 'agentWorks' | 'secretsIn'>> {
    const secretsIn = [this.source.homeVariables];
    if (!hasAgent(shift.record)) return { secretsIn, sandbox: () => this.source.standalone() };
    const sandbox = await this.sandboxOf(shift);
    const { folder, profile } = shift.baseline;
    if (!this.started.has(shift) && profile.checks.some((check) => isSandboxed(check, sandbox.agent))) {
      const cause = await trySandbox(sandbox, folder, join(this.logs, shift.runId), shift.signal);
      const next =
        'Fix that, or give each check "sandbox": false to run it with your rights. Then resume the run.';
      if (cause)
        throw new Halted(
          'needsPerson',
          `Codex’s sandbox cannot start, so no check has run: ${sentence(firstLine(cause, 300))} ${next}`,
        );
      this.started.add(shift);
    }
    return {
      secretsIn: [...secretsIn, variablesSetBy(sandbox.config.environmentPolicy)],
      agentWorks: true,
      sandbox: () => Promise.resolve(sandbox),
    };
  }

  /** Describes each required check, or dependency of one, that failed because the sandbox denied it something. */
  async faultsIn(shift: Shift, results: readonly CheckResult[], env: NodeJS.ProcessEnv): Promise<string[]> {
    const { folder: root, profile } = shift.baseline;
    const needed = new Set(profile.checks.filter(({ required }) => required).map(({ id }) => id));
    for (const id of needed)
      for (const before of profile.checks.find((check) => check.id === id)?.dependsOn ?? [])
        needed.add(before);
    const failed = results.filter(({ checkId, status }) => status === 'fail' && needed.has(checkId));
    if (failed.length === 0) return [];

    const sandbox = await this.sandboxOf(shift);
    const faults: string[] = [];
    for (const { checkId, summary, logPath, report } of failed) {
      const check = profile.checks.find(({ id }) => id === checkId);
      if (!check || !isSandboxed(check, sandbox.agent)) continue;
      const filtered = check.grants?.variables.filter(
        (name) => !passesOn(sandbox.config.environmentPolicy, name),
      );
      if (summary.startsWith(NOT_CONFINED)) faults.push(sentence(`The check "${checkId}" was ${summary}`));
      else if (filtered?.length)
        faults.push(
          `The check "${checkId}" does not get ${filtered.join(', ')}, because of shell_environment_policy in your Codex configuration. Allow that there, or give the check "sandbox": false.`,
        );
      const confined = {
        root,
        home: homeOf(env),
        grants: check.grants,
        withheld: withheldFrom(check, env, sandbox),
      };
      // Some runners put their errors only in the report.
      const errors = report && 'tests' in report ? report.tests.flatMap(({ message }) => message ?? []) : [];
      const fault = await findSandboxFault([...errors, await readFile(logPath, 'utf8')].join('\n'), confined);
      const line = JSON.stringify(fault?.setting, undefined, 1)
        ?.replace(/\n */g, ' ')
        .replace(/\[ | \]/g, (edge) => edge.trim());
      if (fault)
        faults.push(
          `The check "${checkId}" cannot ${fault.needs} in the sandbox. To allow that, add this to it: "sandbox": ${line}`,
        );
    }
    return faults;
  }

  /** Prefers the conversation's access mode to the stored one, because the chat's picker can change it. */
  private sandboxOf(shift: Shift): Promise<Sandbox> {
    const { folder, conversationId = '', progress } = shift.record;
    const { access } = this.conversations.get(conversationId)?.state.settings ?? progress.settings;
    const project = this.worktrees.containing(folder)?.origin ?? folder;
    return this.source.of({ folder, project, access, variables: variablesOf(shift.record) });
  }
}
