import { prefixesOf } from '../../platform/files/paths';
import { idOf, type Objects } from '../store/objects';
import { childPath, type Named } from '../store/trees';
import type { BlobId, Extra } from '../types';
import { IgnoreFile } from './ignore-file';

/** Tools write these beside the sources, and can write them again. */
const GENERATED =
  /\.(o|obj|a|lib|so|dylib|dll|exe|pdb|d|py[co]|class|map|tsbuildinfo|pid|sw[a-p])$|^(\.DS_Store|Thumbs\.db|\.\w*cache|\.coverage.*)$/i;

/** The same for folders. */
const GENERATED_FOLDER =
  /^(node_modules|__pycache__|\.?venv|vendor|dist|build|out|target|bin|obj|coverage|\.nyc_output|\.(next|nuxt|turbo|gradle|tox)|.*cache|.*\.egg-info)$/i;

/** The rules that come from outside the folder. */
export interface OuterRules {
  readonly ignoreCase: boolean;
  /** Weakest first. `prefix` leads from where the patterns apply down to the folder: empty, or ending in `/`. */
  readonly inherited: readonly { readonly prefix: string; readonly text: string }[];
  /** Our own data, where it lies inside the folder. */
  readonly skipped: readonly string[];
  /** The files that Git tracks although a pattern matches them. No pattern applies to these. */
  readonly tracked?: readonly string[];
  readonly extras?: readonly Extra[];
}

/** All that decides what a snapshot covers. It is stored as JSON, and `Snapshot.rules` is its id. */
export interface Rules extends OuterRules {
  /** The text of each `.gitignore`, by the path of its folder. Under `<path>/.git`, a covered repository's other rules. */
  readonly ignoreFiles: Named<string>;
  /** The nested ones that are left out. */
  readonly repositories: readonly string[];
  /** As `<folder>/<type>`: the ignored files of which there are too many to cover them. */
  readonly crowded?: readonly string[];
}

export function readRules(objects: Objects, id: BlobId): Rules {
  return JSON.parse(objects.read(id).toString()) as Rules;
}

/** Its extension, in which numbers count as one. A name such as `.env` is a type of its own. */
export function typeOfFile(name: string): string {
  return (/\.[^.]*$/.exec(name)?.[0] ?? '').replace(/\d+/g, '0');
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
    const { ignoreCase, inherited, skipped, tracked = [], extras } = outer;
    const levels = inherited.map(({ prefix, text }) => ({ prefix, file: new IgnoreFile(text, ignoreCase) }));
    const key = idOf(JSON.stringify([ignoreCase, inherited, skipped, tracked, extras]));
    return new Scope('', key, levels.reverse(), outer, new Set(tracked.flatMap(prefixesOf)), false);
  }

  child(name: string): Scope {
    const levels = this.levels.map(({ file, prefix }) => ({ file, prefix: `${prefix}${name}/` }));
    const isIgnored = this.isTracked(name) && this.ignores(name, true);
    return new Scope(childPath(this.path, name), this.key, levels, this.outer, this.tracked, isIgnored);
  }

  /** With the rules that this folder has itself. Those from above do not reach into a repository. */
  withOwnRules(ignoreFiles: ReadonlyMap<string, string>): Scope {
    const excludes = ignoreFiles.get(childPath(this.path, '.git'));
    const start =
      excludes === undefined
        ? this
        : new Scope(this.path, this.key, [], this.outer, this.tracked, false).withIgnoreFile(excludes);
    return start.withIgnoreFile(ignoreFiles.get(this.path));
  }

  withIgnoreFile(text: string | undefined): Scope {
    if (text === undefined) return this;
    const level = { file: new IgnoreFile(text, this.outer.ignoreCase), prefix: '' };
    const key = idOf(JSON.stringify([this.key, this.path, text]));
    return new Scope(this.path, key, [level, ...this.levels], this.outer, this.tracked, this.isIgnored);
  }

  excludes(name: string, isFolder: boolean): boolean {
    return this.skips(name) || (this.ignores(name, isFolder) && !this.isTracked(name));
  }

  /** Whether a file that `excludes` names may be covered all the same, if it is small. */
  admitsIgnored(name: string): boolean {
    const isWanted = this.outer.extras?.includes('ignoredFiles') ?? false;
    return isWanted && !this.isIgnored && !this.skips(name) && !GENERATED.test(name);
  }

  /** Whether something that `excludes` names, and that is not covered, is an omission. */
  omitsIgnored(name: string, isFolder: boolean): boolean {
    if (isFolder && GENERATED_FOLDER.test(name)) return false;
    return (this.outer.extras?.includes('ignoredOmissions') ?? false) && this.admitsIgnored(name);
  }

  private skips(name: string): boolean {
    return isGitName(name) || this.outer.skipped.includes(childPath(this.path, name));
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
