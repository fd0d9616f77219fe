import { createHash } from 'node:crypto';
import type { TestResult, Violation } from '../../../shared/gate';
import type { BlobId, GcRoots, Snapshot } from '../../snapshots';
import type { Profile } from '../profiles/profile-types';

/** Pairs rather than an object, since a path or a name may be `__proto__`. */
export type Pairs<T> = readonly (readonly [key: string, value: T])[];

/** The folder's snapshot under the empty path, and one for each repository inside it. */
export type ProjectTree = Pairs<Snapshot>;

/** What decides which files are protected, besides the profile. Paths are relative to the folder, with `/`. */
export interface GuardScope {
  /** The scripts and configuration that the checks' commands name. */
  readonly called: readonly string[];
  /** Paths at which a new file would shadow something that a check calls. */
  readonly reserved: readonly string[];
  /** The names of the scripts that the checks reach, by the path of their `package.json`. */
  readonly packageScripts: Pairs<readonly string[]>;
  /** The names of the tests inside source files (as in Rust), by the file's path. */
  readonly sourceTests: Pairs<readonly string[]>;
  /** Folders with a name such as `build` that hold no build output. */
  readonly sourceFolders: readonly string[];
}

export interface FrozenFile {
  /** Covers only the content that decides how checks run. Empty if the file has none. */
  readonly digest: string;
  /** Absent where there is no content to show. */
  readonly blob?: BlobId;
}

export type TestStatuses = Pairs<TestResult['status']>;

/** An earlier agent's change that nobody accepted. The baseline records the state before that change. */
export interface InheritedChange {
  readonly runId: string;
  /** The change's `subject` in that earlier run. */
  readonly origin: string;
  /** A path in this run's folder, or with `tests` a check's id. */
  readonly subject: string;
  readonly before?: FrozenFile;
  readonly tests?: TestStatuses;
}

/** The frozen state that a run is compared with. Stored as JSON. */
export interface Baseline {
  readonly folder: string;
  readonly profile: Profile;
  readonly profilePath: string;
  /** The folder's initial snapshots. Their ignore rules apply for the whole run. */
  readonly tree: ProjectTree;
  readonly scope: GuardScope;
  readonly files: Pairs<FrozenFile>;
  /** Files and folders that the checks are known to write. */
  readonly outputs: readonly string[];
  /** By check, then by test name. Absent until the baseline run. */
  readonly tests?: Pairs<TestStatuses>;
  readonly inherited?: readonly InheritedChange[];
}

/** The result of one round of the checks. Stored as JSON. */
export interface RoundResult {
  /** Whether every required check passed. */
  readonly passed: boolean;
  /** The same for two rounds that ran on the same files, whatever the checks wrote. */
  readonly treeId: string;
  /** The folder as the checks left it. Absent if there is a `problem`. */
  readonly tree?: ProjectTree;
  /** Why the result applies to no single state of the files. */
  readonly problem?: string;
  readonly outputs: readonly string[];
  /** The ids of the file violations that remained when the checks ended. */
  readonly standing: readonly string[];
  /** The transient violations: present when the checks began, and gone when they ended. */
  readonly fleeting: readonly Violation[];
  readonly reportBreaches: readonly Violation[];
}

export function jsonDigest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}

/** `data` goes into the id, to tell this change from another one to the same subject. */
export function newViolation(
  kind: Violation['kind'],
  subject: string,
  summary: string,
  data: unknown,
): Violation {
  return { id: jsonDigest([kind, subject, data]).slice(0, 16), kind, subject, summary };
}

/** The snapshots and blobs that garbage collection must keep for a run, including those for violations' diffs. */
export function snapshotRoots(
  baseline: Baseline | undefined,
  round: RoundResult | undefined,
  violations: readonly Violation[] = [],
): GcRoots {
  const blobs = [
    ...(baseline?.files ?? []).map(([, { blob }]) => blob),
    ...[...violations, ...(round?.fleeting ?? [])].flatMap(({ before, after }) => [before, after]),
  ];
  return {
    snapshots: [...(baseline?.tree ?? []), ...(round?.tree ?? [])].map(([, snapshot]) => snapshot),
    blobs: blobs.filter((blob) => blob !== undefined),
  };
}
