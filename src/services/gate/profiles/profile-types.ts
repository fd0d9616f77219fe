/** Keep in step with schemas/profile.json. Each has a parser in checks/reports/expect-report.ts. */
export const REPORT_FORMATS = ['junit', 'tap'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

/** What a check gets in the sandbox, beyond the agent's own access. */
export interface SandboxGrants {
  /** Folders: absolute, from `~`, or relative to the root. */
  readonly write: readonly string[];
  readonly hosts: readonly string[];
  /** The whole network, with this machine's own ports and sockets. */
  readonly network: boolean;
  readonly variables: readonly string[];
  /** An empty home folder that it may write to, in place of the user's. */
  readonly home?: 'temporary';
}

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
  /** The check runs in the sandbox even without an agent. */
  readonly sandbox: boolean;
  /** The check runs outside the sandbox even with an agent. Absent in a profile frozen by data format 1. */
  readonly unsandboxed?: boolean;
  readonly grants?: SandboxGrants;
  /** `path` is a file, a folder or a glob: absolute, or relative to `workdir` with `/`. */
  readonly report?: { readonly format: ReportFormat; readonly path: string };
}

/** Plain JSON, and the same for two files that differ only in layout or comments. */
export interface Profile {
  readonly id: string;
  readonly name: string;
  readonly checks: readonly Check[];
  /** Globs relative to the root, with `/`. */
  readonly protected: readonly string[];
  readonly requireProof?: boolean;
}
