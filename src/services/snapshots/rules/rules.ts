import { prefixesOf } from '../../paths';
import { idOf, type Objects } from '../store/objects';
import { childPath, type Named } from '../store/trees';
import type { BlobId } from '../types';
import { IgnoreFile } from './ignore-file';

/** The rules that come from outside the folder. */
export interface OuterRules {
  readonly ignoreCase: boolean;
  /** Weakest first. `prefix` leads from where the patterns apply down to the folder: empty, or ending in `/`. */
  readonly inherited: readonly { readonly prefix: string; readonly text: string }[];
  /** Our own data, where it lies inside the folder. */
  readonly skipped: readonly string[];
  /** The files that Git tracks although a pattern matches them. No pattern applies to these. */
  readonly tracked?: readonly string[];
}

/** All that decides what a snapshot covers. It is stored as JSON, and `Snapshot.rules` is its id. */
export interface Rules extends OuterRules {
  /** The text of each `.gitignore`, by the path of its folder. */
  readonly ignoreFiles: Named<string>;
  readonly repositories: readonly string[];
}

export function readRules(objects: Objects, id: BlobId): Rules {
  return JSON.parse(objects.read(id).toString()) as Rules;
}

export function isGitName(name: string): boolean {
  return name.length === 4 && name.toLowerCase() === '.git';
}

/** An ignore file, and the way from its folder to the scope's. */
interface Level {
  readonly file: IgnoreFile;
  readonly prefix: string;
}

/** The rules in force in one folder. */
export class Scope {
  private constructor(
    readonly path: string,
    /** Differs whenever the verdicts in this folder might. */
    readonly key: string,
    /** Strongest first. */
    private readonly levels: readonly Level[],
    private readonly outer: OuterRules,
    /** `outer.tracked`, and the folders above them. */
    private readonly tracked: ReadonlySet<string>,
    /** The folder is ignored, and entered only for its tracked files. */
    private readonly isIgnored: boolean,
  ) {}

  static root(outer: OuterRules): Scope {
    const { ignoreCase, inherited, skipped, tracked = [] } = outer;
    const levels = inherited.map(({ prefix, text }) => ({ prefix, file: new IgnoreFile(text, ignoreCase) }));
    const key = idOf(JSON.stringify([ignoreCase, inherited, skipped, tracked]));
    return new Scope('', key, levels.reverse(), outer, new Set(tracked.flatMap(prefixesOf)), false);
  }

  child(name: string): Scope {
    const levels = this.levels.map(({ file, prefix }) => ({ file, prefix: `${prefix}${name}/` }));
    const isIgnored = this.isTracked(name) && this.ignores(name, true);
    return new Scope(childPath(this.path, name), this.key, levels, this.outer, this.tracked, isIgnored);
  }

  withIgnoreFile(text: string | undefined): Scope {
    if (text === undefined) return this;
    const level = { file: new IgnoreFile(text, this.outer.ignoreCase), prefix: '' };
    const key = idOf(JSON.stringify([this.key, this.path, text]));
    return new Scope(this.path, key, [level, ...this.levels], this.outer, this.tracked, this.isIgnored);
  }

  excludes(name: string, isFolder: boolean): boolean {
    if (isGitName(name) || this.outer.skipped.includes(childPath(this.path, name))) return true;
    return this.ignores(name, isFolder) && !this.isTracked(name);
  }

  private isTracked(name: string): boolean {
    return this.tracked.has(asGitSpells(childPath(this.path, name)));
  }

  private ignores(name: string, isFolder: boolean): boolean {
    if (this.isIgnored) return true;
    for (const { file, prefix } of this.levels) {
      const verdict = file.verdict(asGitSpells(`${prefix}${name}${isFolder ? '/' : ''}`));
      if (verdict !== undefined) return verdict;
    }
    return false;
  }
}

/** On macOS, Git composes the accents that some programs write apart. */
function asGitSpells(path: string): string {
  return process.platform === 'darwin' ? path.normalize() : path;
}
