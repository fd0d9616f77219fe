import picomatch from 'picomatch';
import { ancestorPaths } from '../../platform/files/paths';
import type { Profile } from '../profiles/profile-types';
import type { GuardScope } from './baseline';
import { isManifest } from './manifests';
import {
  isConfiguration,
  isConfigurationInOutput,
  isFixture,
  isNamedAsOutput,
  isNamedAsTest,
  isTestCode,
  isUnsearched,
} from './path-patterns';

/** Why a file is protected. A `manifest` or a `source` file is protected only in part. */
export type FileRole = 'listed' | 'configuration' | 'manifest' | 'test' | 'script' | 'source' | 'fixture';

const GLOB_OPTIONS = { dot: true, nocase: true };

/** Decides from a path alone whether it is protected, and why. Reads no files. */
export class FileRoles {
  private readonly globs: readonly string[];
  private readonly matches: (path: string) => boolean;
  private readonly called: ReadonlySet<string>;
  private readonly reserved: ReadonlySet<string>;
  private readonly manifests: ReadonlySet<string>;
  private readonly sources: ReadonlySet<string>;
  private readonly parts: ReadonlyMap<string, readonly string[]>;
  private readonly sourceFolders: ReadonlySet<string>;

  constructor(profile: Pick<Profile, 'protected'>, scope: GuardScope) {
    const withContents = (glob: string): string[] => {
      const bare = glob.replace(/^!?(\.?\/)?/, '').replace(/\/$/, '');
      return bare === '' || bare === '.' ? ['**'] : [bare, `${bare}/**`];
    };
    const ignore = profile.protected.filter((glob) => glob.startsWith('!')).flatMap(withContents);
    this.globs = profile.protected.filter((glob) => !glob.startsWith('!')).flatMap(withContents);
    this.matches = picomatch([...this.globs], { ...GLOB_OPTIONS, ignore });
    this.called = new Set(scope.called);
    this.reserved = new Set(scope.reserved);
    this.manifests = new Set(scope.packageScripts.map(([path]) => path));
    this.sources = new Set(scope.sourceTests.map(([path]) => path));
    this.parts = new Map([...scope.packageScripts, ...scope.sourceTests]);
    this.sourceFolders = new Set(scope.sourceFolders);
  }

  of(path: string): FileRole | undefined {
    if (this.matches(path)) return 'listed';
    if (this.reserved.has(path)) return 'configuration';
    if (this.manifests.has(path)) return 'manifest';
    if (outputAncestors(path).some((folder) => !this.sourceFolders.has(folder))) {
      return isConfigurationInOutput(path) ? 'configuration' : undefined;
    }
    if (isConfiguration(path)) return 'configuration';
    if (isManifest(path)) return 'manifest';
    if (isTestCode(path)) return 'test';
    if (this.called.has(path)) return 'script';
    if (this.sources.has(path)) return 'source';
    return isFixture(path) ? 'fixture' : undefined;
  }

  /** The names of the scripts or tests that count, for a file that is protected only in part. */
  partsOf(path: string): readonly string[] | undefined {
    const role = this.of(path);
    return role === 'manifest' || role === 'source' ? (this.parts.get(path) ?? []) : undefined;
  }

  /** Whether a new file here could change how the checks run. New tests are allowed. */
  forbidsNew(path: string): boolean {
    const role = this.of(path);
    if (role === 'listed') return !isNamedAsTest(path) || isConfiguration(path) || this.reserved.has(path);
    return role === 'configuration' || role === 'manifest';
  }

  /** Folders such as `node_modules` are searched only if a `protected` glob names them. */
  canEnter(folderPath: string): boolean {
    if (!isUnsearched(folderPath)) return true;
    const name = folderPath.toLowerCase().split('/').at(-1) ?? '';
    return this.globs.some((glob) => glob.toLowerCase().split('/').includes(name));
  }
}

export function outputAncestors(path: string): string[] {
  return ancestorPaths(path).filter(isNamedAsOutput);
}
