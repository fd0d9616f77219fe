import { mkdtemp, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { CheckTrial } from '../../../shared/check-trials';
import { messageOf } from '../../../shared/errors';
import { truncateList } from '../../../shared/format';
import { WORKSPACE } from '../../codex/protocol';
import { Git } from '../../platform/git/git';
import { runChecks, type CheckSandbox } from '../checks';
import { homeFolder } from '../checks/check-invocation';
import { findSandboxFault, type SandboxFault } from '../checks/sandbox-faults';
import { findHiddenPaths } from '../copies/hidden-paths';
import { ProjectCopy } from '../copies/project-copy';
import type { Check } from '../profiles/profile-types';
import type { ProposedCheck } from '../profiles/propose/project-folder';
import { createDownloadLog } from './download-log';
import { downloadObstacle, missingDependency, skippedTarget } from './obstacles';
import { findRewrittenFiles, isGeneratedFolder } from './rewritten-files';

const MAX_NAMED_FILES = 3;

const TEMPORARY_HOME = { home: 'temporary' } as const;

export interface TrialResult extends Omit<CheckTrial, 'id' | 'command' | 'workdir'> {
  /** What the check got in the trial or, if it cannot run, what it needs. */
  readonly sandbox?: ProposedCheck['sandbox'];
}

interface Attempt {
  readonly result: TrialResult;
  /** The output shows that a write was denied. It does not reliably show where. */
  readonly needsWriting?: boolean;
  readonly lacksDependency?: boolean;
}

interface TrialRunnerOptions {
  readonly folder: string;
  /** For logs. The caller removes it. */
  readonly temp: string;
  readonly env: NodeJS.ProcessEnv;
  readonly sandbox: CheckSandbox;
  readonly timeoutSec: number;
  readonly signal: AbortSignal;
}

/**
 * Tries a check in the project itself, which the sandbox makes read-only. One that fails there may only need to
 * write, so it is tried again in a copy. Checks share that copy, so tests find what a build has left in it.
 */
export class TrialRunner {
  private copy?: Promise<ProjectCopy>;
  /** What earlier checks have rewritten in that copy. */
  private rewritten: readonly string[] = [];

  constructor(private readonly options: TrialRunnerOptions) {}

  /** A check that writes to the home folder gets a temporary one, which is no more than the agent may write to. */
  async run(check: ProposedCheck): Promise<TrialResult> {
    const first = await this.runAsGiven(check);
    const { home, write = [] } = first.sandbox || {};
    if (!home && !write.some((folder) => folder.startsWith('~'))) return first;
    const second = await this.runAsGiven({ ...check, sandbox: TEMPORARY_HOME });
    // It may fail only because it needs what is in the user's folder.
    if (!home && second.status !== 'green') return first;
    if (second.status === 'cannot_run') return second;
    const reason = [second.reason, 'It gets a temporary home folder, since it writes there.'];
    return { ...second, sandbox: TEMPORARY_HOME, reason: reason.join(' ').trim() };
  }

  private async runAsGiven(check: ProposedCheck): Promise<TrialResult> {
    const { signal } = this.options;
    const { result: inPlace, needsWriting, lacksDependency } = await this.attempt(check);
    const mayNeedBuild = lacksDependency && this.copy !== undefined;
    if (inPlace.status !== 'red' && !needsWriting && !mayNeedBuild) return inPlace;

    let copy: ProjectCopy;
    try {
      copy = await (this.copy ??= this.createCopy());
    } catch (error) {
      signal.throwIfAborted();
      const reason = `It writes to the project, which could not be copied: ${messageOf(error)}.`;
      return needsWriting ? { status: 'not_tried', reason } : inPlace;
    }
    const { result, lacksDependency: copyLacksDependency } = await this.attempt(check, copy);
    // The copy may be the cause, as for a tool that depends on the project's path.
    const isUnconfirmed = result.status === 'red' && failureText(result) !== failureText(inPlace);
    const inCopy: TrialResult = isUnconfirmed ? { ...result, status: 'failed_in_copy' } : result;
    const known = new Set(this.rewritten);
    this.rewritten = await findRewrittenFiles(copy);
    const rewritten = truncateList(
      this.rewritten.filter((path) => !known.has(path)),
      MAX_NAMED_FILES,
    ).join(', ');
    if (rewritten && inCopy.status !== 'cannot_run') {
      const reason = `In a copy of the project it changed ${rewritten}.`;
      // Tests stay in, since a profile without them would prove little.
      if (check.id.endsWith('test')) return { ...inCopy, reason };
      // Later checks must see the user's files, so they get a new copy.
      await this.removeCopy();
      return { ...inCopy, status: 'rewrites_files', reason };
    }
    // The copy lacks dependencies that lie beside the project, or that a tool finds by the project's path.
    return copyLacksDependency && !needsWriting ? inPlace : inCopy;
  }

  async removeCopy(): Promise<void> {
    await (await this.copy?.catch(() => undefined))?.dispose();
    this.copy = undefined;
    this.rewritten = [];
  }

  private async createCopy(): Promise<ProjectCopy> {
    const { folder, temp, sandbox, signal, env } = this.options;
    const scratch = join(sandbox.folders.dataFolder, 'scratch');
    const agent = {
      profile: { extends: WORKSPACE, filesystem: { ':workspace_roots': { '.': 'read' } } },
      project: folder,
    };
    const readOnly = (): Promise<CheckSandbox> => Promise.resolve({ ...sandbox, agent });
    return ProjectCopy.create(folder, {
      scratch,
      git: new Git(env),
      isIgnored: (path) => Promise.resolve(isGeneratedFolder(path)),
      hidden: await findHiddenPaths({
        root: folder,
        logFolder: temp,
        env,
        signal,
        scratch,
        sandbox: readOnly,
      }),
      isConfined: true,
    });
  }

  private async attempt(proposed: ProposedCheck, copy?: ProjectCopy): Promise<Attempt> {
    const { folder, temp, env, sandbox, timeoutSec, signal } = this.options;
    const [root, isInPlace] = [copy?.folder ?? folder, !copy];
    const writable = await mkdtemp(join(temp, 'check-'));
    const downloads = await createDownloadLog(writable, env);
    // pytest would warn that it cannot write its cache, and that would count as a need to write.
    const pytest = { PYTEST_ADDOPTS: `${env.PYTEST_ADDOPTS ?? ''} -o cache_dir=$TMPDIR/pytest` };
    const plain = toTrialCheck(proposed, timeoutSec, { ...downloads.env, ...(isInPlace && pytest) });
    const check = copy?.adapt(plain, env) ?? plain;
    // The project may lie in /tmp, which is writable.
    const filesystem = {
      ':workspace_roots': { '.': isInPlace ? 'read' : 'write' },
      [folder]: 'read',
      [writable]: 'write',
    };
    const agent = { profile: { extends: WORKSPACE, filesystem }, project: folder };
    const confined = {
      hasAgent: true,
      copyOf: copy?.source,
      sandbox: () => Promise.resolve({ ...sandbox, agent }),
    };
    const [ran] = await runChecks({ root, checks: [check], logFolder: temp, env, signal, ...confined });
    signal.throwIfAborted();
    if (!ran) throw new Error(`The check "${check.id}" gave no result.`);

    const { exitCode, durationMs, summary } = ran;
    // The copy is gone by the time that anyone reads this.
    const excerpt = ran.excerpt.replaceAll(root, () => folder);
    const cannotRun = (reason: string, needed?: TrialResult['sandbox']): Attempt => ({
      result: { status: 'cannot_run', reason, excerpt, sandbox: needed },
    });
    const download = await downloadObstacle(await downloads.read(), root);
    if (download) return cannotRun(download, { ...proposed.sandbox, network: true });
    if (exitCode === undefined && durationMs >= timeoutSec * 1000)
      return { result: { status: 'slow', reason: `It was stopped after ${timeoutSec} s, with no result.` } };

    const output = await readFile(ran.logPath, 'utf8');
    const skipped = skippedTarget(proposed, join(root, check.workdir), output);
    if (skipped) return cannotRun(skipped);
    const fault = await findSandboxFault(output, {
      root,
      home: homeFolder(env),
      grants: check.grants,
      withheld: [],
    });
    const needsWriting = fault?.setting === false || fault?.setting.write !== undefined;
    if (ran.status === 'pass') return { result: { status: 'green', durationMs }, needsWriting };
    const missing = missingDependency(output, exitCode);
    if (missing) return { ...cannotRun(missing), needsWriting, lacksDependency: true };
    if (fault) return { ...cannotRun(faultText(fault), fault.setting), needsWriting };
    const reason = exitCode === undefined ? `It failed: ${summary}.` : undefined;
    return { result: { status: 'red', reason, durationMs, excerpt } };
  }
}

/** Without the numbers, since times and process ids differ from run to run. */
function failureText({ excerpt }: TrialResult): string | undefined {
  return excerpt?.replace(/\d[\d.]*/g, '');
}

function faultText({ needs, setting }: SandboxFault): string {
  return `It needs to ${needs}. To allow that, add it to the profile with "sandbox": ${JSON.stringify(setting)}`;
}

/** Has no report, because the sandbox would create a report's file in the project beforehand. */
function toTrialCheck(proposed: ProposedCheck, timeoutSec: number, env: Check['env']): Check {
  const { id, title, command, workdir = '.' } = proposed;
  const fixed = { required: true, sandbox: true, dependsOn: [], problemMatchers: [] };
  const grants = proposed.sandbox
    ? { write: [], hosts: [], network: false, variables: [], ...proposed.sandbox }
    : undefined;
  return { ...fixed, grants, id, title, command, workdir, timeoutSec, env: { ...proposed.env, ...env } };
}
