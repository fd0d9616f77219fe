// What a window and its background process say to each other, on that process's standard input and output.
// Both are the same build, so nothing is validated.
import { NotificationType, NotificationType0, RequestType, RequestType0 } from 'vscode-jsonrpc/node';
import type { Settings, SettingsSection } from '../../../shared/settings';
import type { CodexSettings } from '../../codex/setup';

export interface BackgroundWork {
  readonly kind: 'run' | 'attempts';
  readonly id: string;
}

export interface BackgroundEnd extends BackgroundWork {
  /** Why the work could not go on. Any other end is stored with the run. */
  readonly error?: string;
}

/** All that the process needs of its window, which may close at any moment. */
export interface Assignment {
  readonly work: BackgroundWork;
  readonly codexSettings: CodexSettings;
  readonly settings: { readonly [Section in SettingsSection]?: Settings<Section> };
  readonly openFolders: readonly string[];
  readonly keys: StoredKeys;
}

/** By their names in the editor's secret storage. */
export type StoredKeys = Readonly<Record<string, string>>;

// The process makes every request. It exits only after an answer, so nothing that it has to say is lost.
export const READ_ASSIGNMENT = new RequestType0<Assignment, void>('readAssignment');
export const STARTED = new NotificationType0('started');
export const READ_KEYS = new RequestType0<StoredKeys, void>('readKeys');
/** The answer shows that the window was still there to tell the user. */
export const ENDED = new RequestType<BackgroundEnd, void, void>('ended');
export const LOG = new NotificationType<{ level: 'info' | 'warn' | 'error'; message: string }>('log');
