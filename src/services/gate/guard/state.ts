import { createHash } from 'node:crypto';
import type { Breach, TestResult } from '../../../shared/gate';
import type { BlobId, Roots, Snapshot } from '../../snapshots/types';
import type { Profile } from '../profile-types';

/** Pairs rather than an object, since a path or a name may be `__proto__`. */
export type Pairs<T> = readonly (readonly [key: string, value: T])[];

/** The folder's snapshot under the empty path, and one for each repository inside it. */
export type Tree = Pairs<Snapshot>;

/** What decides which files are protected, besides the profile. Paths are relative to the folder, with `/`. */
export interface Scope {
  /** The scripts and configuration that the checks' commands name. */
  readonly called: readonly string[];
  /** Where a new file would take the place of what a check calls. */
  readonly reserved: readonly string[];
  /** The names of the scripts that the checks reach, by the path of their `package.json`. */
  readonly packageScripts: Pairs<readonly string[]>;
  /** The names of the tests that lie among the work, by the path of their source file. */
  readonly sourceTests: Pairs<readonly string[]>;
  /** Folders with a name such as `build` that hold no build output. */
  readonly sourceFolders: readonly string[];
}

export interface FrozenFile {
  /** Covers only what decides how checks run, and is empty where nothing in the file does. */
  readonly digest: string;
  /** Absent where there is no content to show. */
  readonly blob?: BlobId;
}

export type TestStatuses = Pairs<TestResult['status']>;

/** What an earlier run's agent changed and nobody accepted. The baseline has it as it was before that. */
export interface Inherited {
  readonly runId: string;
  /** What that run called it. */
  readonly origin: string;
  /** A path in this run's folder, or with `tests` a check's id. */
  readonly subject: string;
  readonly before?: FrozenFile;
  readonly tests?: TestStatuses;
}

/** What a run is judged against. Plain JSON. */
export interface Baseline {
  readonly folder: string;
  readonly profile: Profile;
  readonly profilePath: string;
  /** Its ignore rules hold for the whole run. */
  readonly tree: Tree;
  readonly scope: Scope;
  readonly files: Pairs<FrozenFile>;
  /** Files and folders that the checks are known to write. */
  readonly outputs: readonly string[];
  /** By check, then by name. Absent until the checks have been rehearsed. */
  readonly tests?: Pairs<TestStatuses>;
  readonly inherited?: readonly Inherited[];
}

/** One round of the checks. Plain JSON. */
export interface Verification {
  /** Whether every required check passed. */
  readonly passed: boolean;
  /** The same for two rounds that ran on the same files, whatever the checks wrote. */
  readonly treeId: string;
  /** As the checks left it. Absent with a `problem`. */
  readonly tree?: Tree;
  /** Why the round says nothing about any one tree. */
  readonly problem?: string;
  readonly outputs: readonly string[];
  /** The ids of the breaches among the files that the checks left. */
  readonly standing: readonly string[];
  /** Breaches that the checks began with, and that were gone when they ended. */
  readonly fleeting: readonly Breach[];
  readonly reportBreaches: readonly Breach[];
}

export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}

/** What a collection of snapshots must leave for a run. Its breaches name the blobs of their diffs. */
export function rootsOf(
  baseline: Baseline | undefined,
  round: Verification | undefined,
  breaches: readonly Breach[] = [],
): Roots {
  const blobs = [
    ...(baseline?.files ?? []).map(([, { blob }]) => blob),
    ...[...breaches, ...(round?.fleeting ?? [])].flatMap(({ before, after }) => [before, after]),
  ];
  return {
    snapshots: [...(baseline?.tree ?? []), ...(round?.tree ?? [])].map(([, snapshot]) => snapshot),
    blobs: blobs.filter((blob) => blob !== undefined),
  };
}
