import { appendFileSync, writeFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { stripVTControlCharacters } from 'node:util';
import type { Git } from '../../platform/git/git';
import { InputError } from '../../platform/input-error';
import { withoutHostVariables, withoutRepositoryVariables } from '../../platform/process/environment';
import { ProcessWatchdog } from '../../platform/process/process-watchdog';
import { startCommand } from '../../platform/process/programs';
import { SecretMasker } from '../../platform/secret-masker';
import type { WorktreeDependencies } from '../dependencies/worktree-dependencies';
import { setupLogPath, type Worktree, type WorktreeStore } from '../worktree-store';
import { checkOutFiles } from './check-out-files';
import { copyIgnored } from './copy-ignored';
import { readWorktreeConfig } from './worktree-config';

const QUOTED_LINES = 3;
const QUOTED_LINE_CHARS = 200;

export interface WorktreeSetupOptions {
  /**
   * Asks a person about a command that is new for this repository, or has changed. Without it or without
   * an answer the command does not run, and the worktree stays unfinished.
   */
  readonly approve?: (command: string, previous: string | undefined) => Promise<'run' | 'skip' | undefined>;
  /** Gets each step, and each line of the command's output. */
  readonly onOutput?: (line: string) => void;
  readonly signal?: AbortSignal;
}

type LogLine = (line: string) => void;

/** Sets up a worktree: checks out its files, copies ignored files and installed packages, and runs the setup command. */
export class WorktreeSetup {
  constructor(
    private readonly git: Git,
    private readonly store: WorktreeStore,
    private readonly dependencies: WorktreeDependencies,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** Safe to repeat. The errors that it throws are written for the user. */
  async run(worktree: Worktree, options: WorktreeSetupOptions, signal: AbortSignal): Promise<void> {
    const { name, path, folder, repository } = worktree;
    const log = setupLogPath(worktree);
    writeFileSync(log, '', { mode: 0o600 });
    const secrets = new SecretMasker(this.env);
    const logLine: LogLine = (text) => {
      const line = secrets.mask(text);
      appendFileSync(log, `${line}\n`);
      options.onOutput?.(line);
    };

    if (!worktree.filled) {
      logLine('Checking out the files');
      for (const note of await checkOutFiles(this.git, repository, path)) logLine(note);
      // Git does not create the project's folder if it has no committed files.
      await mkdir(folder, { recursive: true });
      this.store.update(name, { filled: true });
    }
    await this.dependencies.redirectPython(worktree);
    const { setup, copy, dependencies } = await readWorktreeConfig(repository);
    // A setup command goes first, since it may install the packages itself, or expect their folder to be missing.
    if (dependencies && !setup) await this.dependencies.provide(worktree, logLine, signal);
    const { files, notes } = await copyIgnored(this.git, { from: repository, to: path }, copy, signal);
    for (const line of [...files.map((file) => `Copied ${file}`), ...notes]) logLine(line);
    signal.throwIfAborted();
    if (setup && (await this.mayRun(repository, setup, { ...options, signal })))
      await this.runCommand(setup, worktree, logLine, signal);
    if (dependencies && setup) await this.dependencies.provide(worktree, logLine, signal);
  }

  async confirm(repository: string, approve: WorktreeSetupOptions['approve']): Promise<'run' | 'skip'> {
    const { setup } = await readWorktreeConfig(repository);
    return !setup || (await this.mayRun(repository, setup, { approve })) ? 'run' : 'skip';
  }

  private async mayRun(
    repository: string,
    command: string,
    { approve, signal }: WorktreeSetupOptions,
  ): Promise<boolean> {
    const previous = this.store.approvedSetup(repository);
    if (previous === command) return true;
    // A window that closes must not wait for the answer.
    const aborted = new Promise<undefined>((resolve) =>
      signal?.addEventListener('abort', () => resolve(undefined)),
    );
    const answer = await Promise.race([approve?.(command, previous), aborted]);
    if (!answer)
      throw new InputError(
        `The setup command was not approved: ${command}\nTo approve it, run “wheelhouse worktree approve-setup” in ${repository}.`,
      );
    if (answer === 'run') this.store.approveSetup(repository, command);
    return answer === 'run';
  }

  private async runCommand(
    command: string,
    worktree: Worktree,
    logLine: LogLine,
    signal: AbortSignal,
  ): Promise<void> {
    logLine(`$ ${command}`);
    const tail: string[] = [];
    // This transform yields nothing, so that the output is never buffered in memory.
    const record = function* (raw: unknown): Generator<string> {
      const line = stripVTControlCharacters(String(raw)).trimEnd().split('\r').at(-1) ?? '';
      if (line && tail.push(line.slice(0, QUOTED_LINE_CHARS)) > QUOTED_LINES) tail.shift();
      logLine(line);
      yield* [];
    };
    const inherited = withoutRepositoryVariables(withoutHostVariables(this.env));
    const child = startCommand(command, [], {
      shell: true,
      cwd: worktree.path,
      env: { ...inherited, WHEELHOUSE_REPOSITORY: worktree.repository },
      extendEnv: false,
      stdin: 'ignore',
      stdout: record,
      stderr: record,
      cancelSignal: signal,
      killDescendants: true,
      reject: false,
    });
    const watchdog = new ProcessWatchdog();
    const unwatch = child.pid === undefined ? undefined : watchdog.watch(child.pid);
    const result = await child;
    unwatch?.();
    watchdog.dispose();
    if (!result.failed) return;
    const how = result.exitCode === undefined ? 'was ended' : `failed with exit code ${result.exitCode}`;
    logLine(`The command ${how}.`);
    throw new Error(new SecretMasker(this.env).mask([`“${command}” ${how}.`, ...tail].join('\n')));
  }
}
