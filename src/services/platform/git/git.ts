import { devNull } from 'node:os';
import { withoutRepositoryVariables } from '../process/environment';
import { startProgram } from '../process/programs';
import { noteProject } from '../process/search-path';
import { redirectFilters } from './filters';

type Input = string | Uint8Array;

/** Input for a command that has `-z`. */
export function nulSeparated(entries: readonly string[]): string {
  return entries.map((entry) => `${entry}\0`).join('');
}

/**
 * Runs the user's Git. Never prompts, takes no lock that it can do without, runs hooks only for a person's switch of
 * branch, and runs no filter from the files of a checkout.
 */
export class Git {
  constructor(
    private readonly inherited: NodeJS.ProcessEnv,
    private readonly added: NodeJS.ProcessEnv = {},
  ) {}

  /** The same Git with more variables set. */
  with(env: NodeJS.ProcessEnv): Git {
    return new Git(this.inherited, { ...this.added, ...env });
  }

  /** The output, without its final line break. */
  async text(folder: string, args: readonly string[], input?: Input): Promise<string> {
    return (await this.bytes(folder, args, input)).toString().replace(/\r?\n$/, '');
  }

  /** The entries of an output that `-z` has separated. */
  async list(folder: string, args: readonly string[], input?: Input): Promise<string[]> {
    return (await this.bytes(folder, args, input)).toString().split('\0').filter(Boolean);
  }

  /** For questions whose answer may be "there is no repository here", or "there is no Git". */
  textOrNothing(folder: string, args: readonly string[]): Promise<string | undefined> {
    return this.text(folder, args).catch(() => undefined);
  }

  /** Rejects with Git's own words, where it gave any. */
  async bytes(folder: string, args: readonly string[], input?: Input): Promise<Buffer> {
    noteProject(folder);
    const filters = await redirectFilters((question) => this.textOrNothing(folder, question), args);
    const env = { ...withoutRepositoryVariables(this.inherited), ...this.added, ...filters.env };
    // A project may keep its hooks where an agent can write, and we are outside the sandbox.
    const hooks = args[0] === 'switch' ? [] : ['-c', `core.hooksPath=${devNull}`];
    const result = await startProgram(
      'git',
      ['-C', folder, '-c', 'core.fsmonitor=false', ...hooks, ...filters.options, ...args],
      {
        env: { ...env, GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0' },
        extendEnv: false,
        encoding: 'buffer',
        stripFinalNewline: false,
        ...(input === undefined ? { stdin: 'ignore' } : { input }),
        reject: false,
      },
    );
    if (!result.failed) return Buffer.from(result.stdout);
    if (result.code === 'ENOENT') throw new Error('Git is not installed, or not on PATH.');
    const stderr = Buffer.from(result.stderr ?? []).toString();
    throw new Error(stderr.trim() || result.shortMessage);
  }
}
