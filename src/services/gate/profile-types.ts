export interface Check {
  readonly id: string;
  readonly title: string;
  readonly required: boolean;
  /** Absolute, or relative to the root with `/`. */
  readonly workdir: string;
  /** The program and its arguments. No shell reads them. */
  readonly command: readonly string[];
  readonly timeoutSec: number;
  readonly env: Readonly<Record<string, string>>;
  readonly dependsOn: readonly string[];
  readonly parallelGroup?: string;
  readonly problemMatchers: readonly string[];
  readonly sandbox: boolean;
  /** `path` is absolute, or relative to `workdir` with `/`. */
  readonly report?: { readonly format: 'junit' | 'tap'; readonly path: string };
}

/** Plain JSON, and the same for two files that differ only in layout or comments. */
export interface Profile {
  readonly id: string;
  readonly name: string;
  readonly checks: readonly Check[];
  /** Globs relative to the root, with `/`. */
  readonly protected: readonly string[];
}
