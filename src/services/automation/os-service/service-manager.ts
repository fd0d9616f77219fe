/** A program that the system keeps running for this user. Paths are absolute. */
export interface ServiceSpec {
  /** The service's name and file name: letters, digits, dots, dashes and underscores. */
  readonly id: string;
  readonly description: string;
  readonly command: readonly string[];
  /** Written to a file, so it must not contain secrets. */
  readonly env: Readonly<Record<string, string>>;
  readonly folder: string;
  /** The file that receives stdout and stderr. */
  readonly log: string;
}

export interface ServiceFile {
  readonly path: string;
  readonly text: string;
  readonly encoding?: 'utf16le';
}

/** Runs one of the system's own tools, and resolves with its output. Rejects if it fails. */
export type RunSystemTool = (tool: string, args: readonly string[]) => Promise<string>;

/** launchd, systemd or the Task Scheduler. */
export interface ServiceManager {
  readonly name: string;
  /** The first path is the file that the system reads. */
  filePaths(id: string): readonly [string, ...string[]];
  render(spec: ServiceSpec): ServiceFile[];
  /** Starts the service from its files, replacing a running instance, and enables it at every login. */
  load(id: string): Promise<void>;
  unload(id: string): Promise<void>;
  /** `running`, or else the system's own name for the state. Rejects if the system does not know the service. */
  getState(id: string): Promise<string>;
}

export function escapeXml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
