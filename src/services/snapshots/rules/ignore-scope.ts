import { pathPrefixes } from '../../platform/files/paths';
import { hashContent, type ObjectStore } from '../store/object-store';
import { childPath, type NamedEntries } from '../store/snapshot-tree';
import type { BlobId, ScanExtra } from '../types';
import { IgnoreFile } from './ignore-file';

/** Files that tools generate beside the sources, and can generate again. */
const GENERATED_FILE =
  /\.(o|obj|a|lib|so|dylib|dll|exe|pdb|d|py[co]|class|map|tsbuildinfo|pid|sw[a-p])$|^(\.DS_Store|Thumbs\.db|\.\w*cache|\.coverage.*)$/i;

const GENERATED_FOLDER =
  /^(node_modules|__pycache__|\.?venv|vendor|dist|build|out|target|bin|obj|coverage|\.nyc_output|\.(next|nuxt|turbo|gradle|tox)|.*cache|.*\.egg-info)$/i;

/** The rules that come from outside the folder. */
export interface OuterRules {
  readonly ignoreCase: boolean;
  /** Lowest precedence first. `prefix` is the path from the patterns' folder to this one: empty, or ending in `/`. */
  readonly inherited: readonly { readonly prefix: string; readonly text: string }[];
  /** The paths of Wheelhouse's own data, if that is inside the folder. */
  readonly skipped: readonly string[];
  /** The files that Git tracks although a pattern matches them. No pattern applies to these. */
  readonly tracked?: readonly string[];
  readonly extras?: readonly ScanExtra[];
}

/** All that decides what a snapshot covers. It is stored as JSON, and `Snapshot.rules` is its id. */
export interface SnapshotRules extends OuterRules {
  /** Each `.gitignore`'s text, by its folder's path. The key `<path>/.git` has a nested repository's excludes. */
  readonly ignoreFiles: NamedEntries<string>;
  /** The nested repositories that are left out. */
  readonly repositories: readonly string[];
  /** Each `<folder>/<type>` that has too many ignored files to cover. See `ignoredFileCount`. */
  readonly crowded?: readonly string[];
}

export function readSnapshotRules(objects: ObjectStore, id: BlobId): SnapshotRules {
  return JSON.parse(objects.read(id).toString()) as SnapshotRules;
}

/** The file's extension, with each number replaced by 0. A name such as `.env` is its own type. */
export function fileTypeKey(name: string): string {
  return (/\.[^.]*$/.exec(name)?.[0] ?? '').replace(/\d+/g, '0');
}

export function isGitName(name: string): boolean {
  return name.length === 4 && name.toLowerCase() === '.git';
}

/** An ignore file, and the path from its folder to the scope's folder. */
interface Level {
  readonly file: IgnoreFile;
  readonly prefix: string;
}

/** The ignore rules that apply in one folder. */
export class IgnoreScope {
  private constructor(
    readonly path: string,
    /** A cache key that changes whenever the rules for this folder might have. */
    readonly key: string,
    /** Highest precedence first. */
    private readonly levels: readonly Level[],
    private readonly outer: OuterRules,
    /** `outer.tracked`, and the folders above them. */
    private readonly tracked: ReadonlySet<string>,
    /** The folder is ignored, and entered only for its tracked files. */
    private readonly isIgnored: boolean,
  ) {}

  static root(outer: OuterRules): IgnoreScope {
    const { ignoreCase, inherited, skipped, tracked = [], extras } = outer;
    const levels = inherited.map(({ prefix, text }) => ({ prefix, file: new IgnoreFile(text, ignoreCase) }));
    const key = hashContent(JSON.stringify([ignoreCase, inherited, skipped, tracked, extras]));
    return new IgnoreScope('', key, levels.reverse(), outer, new Set(tracked.flatMap(pathPrefixes)), false);
  }

  child(name: string): IgnoreScope {
    const levels = this.levels.map(({ file, prefix }) => ({ file, prefix: `${prefix}${name}/` }));
    const isIgnored = this.isTracked(name) && this.ignores(name, true);
    return new IgnoreScope(childPath(this.path, name), this.key, levels, this.outer, this.tracked, isIgnored);
  }

  /** Adds this folder's own rules. In a nested repository, the rules of the folders above are dropped. */
  withOwnRules(ignoreFiles: ReadonlyMap<string, string>): IgnoreScope {
    const excludes = ignoreFiles.get(childPath(this.path, '.git'));
    const start =
      excludes === undefined
        ? this
        : new IgnoreScope(this.path, this.key, [], this.outer, this.tracked, false).withIgnoreFile(excludes);
    return start.withIgnoreFile(ignoreFiles.get(this.path));
  }

  withIgnoreFile(text: string | undefined): IgnoreScope {
    if (text === undefined) return this;
    const level = { file: new IgnoreFile(text, this.outer.ignoreCase), prefix: '' };
    const key = hashContent(JSON.stringify([this.key, this.path, text]));
    return new IgnoreScope(this.path, key, [level, ...this.levels], this.outer, this.tracked, this.isIgnored);
  }

  excludes(name: string, isFolder: boolean): boolean {
    return this.skips(name) || (this.ignores(name, isFolder) && !this.isTracked(name));
  }

  /** Whether an excluded file may be covered anyway, if it is small. */
  mayCoverIgnored(name: string): boolean {
    const isWanted = this.outer.extras?.includes('ignoredFiles') ?? false;
    return isWanted && !this.isIgnored && !this.skips(name) && !GENERATED_FILE.test(name);
  }

  /** Whether an excluded entry that is not covered should be reported as an omission. */
  reportsOmission(name: string, isFolder: boolean): boolean {
    if (isFolder && GENERATED_FOLDER.test(name)) return false;
    return (this.outer.extras?.includes('ignoredOmissions') ?? false) && this.mayCoverIgnored(name);
  }

  private skips(name: string): boolean {
    return isGitName(name) || this.outer.skipped.includes(childPath(this.path, name));
  }

  private isTracked(name: string): boolean {
    return this.tracked.has(normalizeLikeGit(childPath(this.path, name)));
  }

  private ignores(name: string, isFolder: boolean): boolean {
    if (this.isIgnored) return true;
    for (const { file, prefix } of this.levels) {
      const match = file.match(normalizeLikeGit(`${prefix}${name}${isFolder ? '/' : ''}`));
      if (match !== undefined) return match;
    }
    return false;
  }
}

/** On macOS, Git normalizes names to NFC, while some programs write them decomposed. */
function normalizeLikeGit(path: string): string {
  return process.platform === 'darwin' ? path.normalize() : path;
}
