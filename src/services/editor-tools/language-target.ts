import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { MAX_CHECKED_FILES, type EditorWindow } from '../../shared/editor-window';
import { NO_EDITOR, type ToolCaller } from './editor-tool';
import { pathInWindow } from './editor-windows';

const MAX_FILE_BYTES = 2 * 2 ** 20;

/** A window whose language servers know the conversation's folder, and the files that it may be asked to open. */
export interface LanguageTarget {
  readonly editor: EditorWindow;
  /** Those of the given paths that can be opened. */
  readonly paths: readonly string[];
  /** Why each of the others cannot. */
  readonly refusals: readonly string[];
  readonly changed: readonly string[];
  /** How many more files have changed. */
  readonly moreChanged: number;
}

/**
 * Only files in the window's own folders are opened. It does not watch others, so its answers would be stale, and
 * language extensions run the configuration of whatever project they are shown.
 */
export async function findLanguageTarget(
  caller: ToolCaller,
  given: readonly string[],
): Promise<LanguageTarget> {
  const { conversation, folder, windows } = caller;
  const [window] = await windows.withFolder(folder);
  if (!window) throw new Error(await noWindowText(caller));
  const asked = given.map((path) => resolve(folder, path));
  const written = await conversation.recentlyChangedFiles();
  const denied = await conversation.deniedAmong([...asked, ...written]);

  const locate = (path: string): { path: string } | { refusal: string } => {
    const refuse = (reason: string): { refusal: string } => ({ refusal: `${path}: ${reason}.` });
    if (denied.has(path)) return refuse('this conversation may not read it');
    const stats = statFile(path);
    if (!stats) return refuse('there is no such file');
    if (stats.size > MAX_FILE_BYTES) return refuse('it is larger than 2 MB');
    const inWindow = pathInWindow(window.folders, path);
    return inWindow === undefined
      ? refuse('it is outside the folders that the editor has open')
      : { path: inWindow };
  };
  const usable = (paths: readonly string[]): string[] => [
    ...new Set(paths.map(locate).flatMap((each) => ('path' in each ? each.path : []))),
  ];
  const changed = usable(written);
  return {
    editor: window.editor,
    paths: usable(asked),
    refusals: asked.map(locate).flatMap((each) => ('refusal' in each ? each.refusal : [])),
    changed: changed.slice(0, MAX_CHECKED_FILES),
    moreChanged: Math.max(0, changed.length - MAX_CHECKED_FILES),
  };
}

function statFile(path: string): { size: number } | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats : undefined;
  } catch {
    return undefined;
  }
}

async function noWindowText({ windows, folder, origin }: ToolCaller): Promise<string> {
  const hasWindow =
    windows.own !== undefined || (origin !== undefined && (await windows.withFolder(origin)).length > 0);
  const cause = hasWindow
    ? `No editor window has ${origin ? 'the worktree ' : ''}${folder} open, so no language server knows its files.`
    : NO_EDITOR;
  return `${cause} Use the project’s compiler, linter or a text search instead.`;
}
