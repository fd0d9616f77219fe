// What the agent's tools ask of an editor window. Requests and answers are JSON, since they may cross processes.
import type { Problem, SourcePosition, TerminalCommand } from './editor-state';

export const EDITOR_TOOLS = {
  diagnostics: 'editor_diagnostics',
  symbols: 'editor_symbols',
  terminal: 'editor_terminal',
} as const;

/** Each file that is opened costs the language servers time. */
export const MAX_CHECKED_FILES = 20;
export const MAX_TERMINAL_COMMANDS = 20;

/** All paths are absolute, in the window's folders, and spelled as it spells them. */
interface LanguageRequest {
  /** Files that the agent has just written. The language servers must have them before they are asked. */
  readonly changed: readonly string[];
}

export interface DiagnoseRequest extends LanguageRequest {
  readonly paths: readonly string[];
  /** Adds the rest of the Problems view. */
  readonly includeView: boolean;
}

/**
 * - `checked`: the TypeScript server answered for the current text.
 * - `reported`: some extension has reported on the current text. VS Code does not say which.
 * - `silent`: none has.
 * - `outdated`: the editor has not yet read what is on disk.
 * - `unreadable`: the editor cannot open it as text.
 * - `unopened`: it has no tab, and the user has not allowed opening it.
 */
export type CheckState = 'checked' | 'reported' | 'silent' | 'outdated' | 'unreadable' | 'unopened';

export interface CheckedFile {
  readonly path: string;
  readonly state: CheckState;
  readonly isUnsaved: boolean;
}

export interface Diagnosis {
  readonly files: readonly CheckedFile[];
  readonly problems: readonly Problem[];
  /** The language servers take these files to exist. */
  readonly deletedButOpen: readonly string[];
}

export interface SymbolRequest extends LanguageRequest {
  readonly action: 'definition' | 'references' | 'search';
  readonly symbol: string;
  /** Only a search can do without it. */
  readonly path?: string;
  readonly line?: number;
}

export interface SymbolMatch extends SourcePosition {
  /** The line's text or, for a search, the symbol's kind and name. */
  readonly text: string;
}

export interface SymbolAnswer {
  /** The occurrence of the name that the language server was asked about. */
  readonly origin?: SourcePosition;
  readonly matches: readonly SymbolMatch[];
  /** There were more than the editor passes on. */
  readonly isCut: boolean;
  /** Files for which the language servers have another text than is on disk. */
  readonly differing: readonly string[];
}

export interface SharedTerminal {
  readonly name: string;
  readonly hasShellIntegration: boolean;
  /** Oldest first. */
  readonly commands: readonly TerminalCommand[];
}

export interface EditorWindow {
  diagnose(request: DiagnoseRequest): Promise<Diagnosis>;
  findSymbols(request: SymbolRequest): Promise<SymbolAnswer>;
  /** Only those that the user has shared, each with its last `commands`. */
  readTerminals(request: { readonly commands: number }): Promise<readonly SharedTerminal[]>;
}
