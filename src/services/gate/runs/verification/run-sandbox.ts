import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { firstLine } from '../../../../shared/format';
import { reportedTests, type CheckResult } from '../../../../shared/check-results';
import { listedProfile, ONLY_LISTED_PROFILES, passesVariable, variablesSetBy } from '../../../codex/protocol';
import type { Codex } from '../../../codex/setup';
import type { Conversations } from '../../../conversations';
import { canonicalPath } from '../../../platform/files/canonical-path';
import { refuseReplacedFolder } from '../../../platform/files/folder-links';
import { readEnvFile } from '../../../platform/secret-masker';
import { worktreeVariables, type Worktrees } from '../../../worktrees';
import { standaloneSandbox, trySandbox, type CheckSandbox, type RunChecksOptions } from '../../checks';
import { findMissingScript, findStartFailure } from '../../checks/cannot-start';
import { homeFolder } from '../../checks/check-invocation';
import { isSandboxed, NO_SANDBOX, withheldVariables } from '../../checks/check-sandbox';
import { defaultProfileOf } from '../../checks/read-limits';
import { findSandboxFault } from '../../checks/sandbox-faults';
import { neededChecks } from '../../profiles/dependencies';
import { allowedVariables, hasAgent } from '../state/run-record';
import type { RunHandle } from '../state/run-session';
import { asSentence, RunStoppedError } from '../state/stop-reasons';

/** Gives a run's checks the rights of its agent, and suggests grants where those are not enough. */
export class RunSandbox {
  private readonly tested = new WeakSet<RunHandle>();

  constructor(
    private readonly codex: Codex,
    private readonly conversations: Conversations,
    private readonly worktrees: Worktrees,
    private readonly logs: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  get dataFolder(): string {
    return this.codex.policies.privateFolders().dataFolder;
  }

  /** In a worktree, an activated environment or an editable install must lead to its code. `own` are a check's. */
  variablesFor({ record }: RunHandle, own: NodeJS.ProcessEnv = {}): Record<string, string> {
    return worktreeVariables(this.worktrees.containing(record.folder), { ...this.env, ...own });
  }

  /** Stops the run if its checks need a sandbox that cannot start. */
  async options(session: RunHandle): Promise<Pick<RunChecksOptions, 'sandbox' | 'hasAgent' | 'secretsIn'>> {
    // Codex adds these variables to its environment.
    const secretsIn = [readEnvFile(join(this.codex.home, '.env'))];
    if (!hasAgent(session.record))
      return {
        secretsIn,
        sandbox: async () =>
          standaloneSandbox(await this.codex.launch(), this.dataFolder, session.record.folder),
      };
    const sandbox = await this.sandboxFor(session);
    const { folder, profile } = session.baseline;
    if (!this.tested.has(session) && profile.checks.some((check) => isSandboxed(check, sandbox.agent))) {
      const cause = await trySandbox(sandbox, folder, join(this.logs, session.runId), session.signal);
      if (cause) throw cannotStartError(cause);
      this.tested.add(session);
    }
    return {
      secretsIn: [...secretsIn, variablesSetBy(sandbox.config.environmentPolicy)],
      hasAgent: true,
      sandbox: () => Promise.resolve(sandbox),
    };
  }

  /** Describes each required check, or dependency of one, that could not start or was denied something by the sandbox. */
  async describeFaults(session: RunHandle, results: readonly CheckResult[]): Promise<string[]> {
    const { env } = this;
    const { folder: root, profile } = session.baseline;
    const needed = new Set(neededChecks(profile.checks).map(({ id }) => id));
    const failed = results.filter(({ checkId, status }) => status === 'fail' && needed.has(checkId));
    if (failed.length === 0) return [];

    const sandbox = await this.sandboxFor(session);
    const { environmentPolicy } = sandbox.config;
    const faults: string[] = [];
    for (const { checkId, summary, logPath, report, exitCode } of failed) {
      const output = await readFile(logPath, 'utf8');
      const check = profile.checks.find(({ id }) => id === checkId);
      const cause =
        reportedTests(report).length === 0 &&
        (check && output === '' ? await findMissingScript(root, check) : findStartFailure(output, exitCode));
      if (cause) faults.push(asSentence(`The check "${checkId}" cannot start: ${cause}`));
      if (!check || cause || !isSandboxed(check, sandbox.agent)) continue;
      const { grants } = check;
      const filtered = grants?.variables.filter((name) => !passesVariable(environmentPolicy, name));
      if (summary.startsWith(NO_SANDBOX)) faults.push(asSentence(`The check "${checkId}" was ${summary}`));
      else if (filtered?.length)
        faults.push(
          `The check "${checkId}" does not get ${filtered.join(', ')}, because of shell_environment_policy in your Codex configuration. Allow that there, or give the check "sandbox": false.`,
        );
      const withheld = withheldVariables(check, env, sandbox);
      const confined = { root, home: homeFolder(env), grants, withheld };
      // Some runners put their errors only in the report.
      const errors = reportedTests(report).flatMap(({ message }) => message ?? []);
      const fault = await findSandboxFault([...errors, output].join('\n'), confined);
      if (!fault) continue;
      const line = JSON.stringify(fault.setting, undefined, 1)
        .replace(/\n */g, ' ')
        .replace(/\[ | \]/g, (edge) => edge.trim());
      const isOnlyVariables = fault.setting && Object.keys(fault.setting).join() === 'variables';
      const advice =
        sandbox.listed && !isOnlyVariables
          ? `No grant can help, because ${ONLY_LISTED_PROFILES}. Ask them to allow it in “${sandbox.listed.id}”.`
          : `To allow that, add this to it: "sandbox": ${line}`;
      faults.push(`The check "${checkId}" cannot ${fault.needs} in the sandbox. ${advice}`);
    }
    return faults;
  }

  /** The sandbox has the rights that Codex gives this agent's own commands. */
  private async sandboxFor({ record }: RunHandle): Promise<CheckSandbox> {
    const { folder, conversationId = '', progress } = record;
    const state = this.conversations.get(conversationId)?.state;
    // Only the conversation follows a move that the user has confirmed.
    if (state?.folder !== canonicalPath(folder)) refuseReplacedFolder(folder);
    // Prefer the conversation's access mode to the stored one, because the chat's picker can change it.
    const { access } = state?.settings ?? progress.settings;
    const project = this.worktrees.containing(folder)?.origin ?? folder;
    const variables = allowedVariables(record);
    const { codex } = this;
    const { server, policies } = codex;
    const connection = await server.connection();
    const [launch, policy] = await Promise.all([codex.launch(), policies.get(connection, folder, variables)]);
    const mode = policy.modeFor(access);
    const { profile } = mode;
    return {
      launch,
      folders: policies.privateFolders(connection),
      hidesFolders: Object.keys(policy.confinement.paths).length > 0,
      config: policy.config,
      agent: { profile, variables, project },
      userProfile: profile ? undefined : defaultProfileOf(policy.config),
      listed: listedProfile(policy.config, mode),
    };
  }
}

function cannotStartError(cause: string): RunStoppedError {
  const problem = `Codex’s sandbox cannot start, so no check has run: ${asSentence(firstLine(cause, 300))}`;
  const next =
    'Fix that, or give each check "sandbox": false to run it with your rights. Then resume the run.';
  return new RunStoppedError('needsPerson', `${problem} ${next}`);
}
