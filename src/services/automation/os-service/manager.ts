/** A program that the system keeps running for this user. Paths are absolute. */
export interface ServiceSpec {
  /** Names it to the system, and names its file: letters, digits, dots, dashes and underscores. */
  readonly id: string;
  readonly description: string;
  readonly command: readonly string[];
  /** Written to a file, so never a secret. */
  readonly env: Readonly<Record<string, string>>;
  readonly folder: string;
  /** Takes both output streams. */
  readonly log: string;
}

export interface ServiceFile {
  readonly path: string;
  readonly text: string;
  readonly encoding?: 'utf16le';
}

/** Runs one of the system's own tools, and resolves with its output. Rejects if it fails. */
export type RunTool = (tool: string, args: readonly string[]) => Promise<string>;

/** launchd, systemd or the Task Scheduler. */
export interface ServiceManager {
  readonly name: string;
  /** The first is the one that the system reads. */
  pathsOf(id: string): readonly [string, ...string[]];
  render(spec: ServiceSpec): ServiceFile[];
  /** Starts it from its files, in place of one that runs, and at every sign-in from now on. */
  load(id: string): Promise<void>;
  unload(id: string): Promise<void>;
  /** `running`, or else the system's own word. Rejects if the system does not know it. */
  stateOf(id: string): Promise<string>;
}

export function escapeXml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
