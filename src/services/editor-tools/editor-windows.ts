import { join } from 'node:path';
import type { EditorWindow } from '../../shared/editor-window';
import { pathWithin, realPathOrSelf } from '../platform/files/paths';
import { EDITOR_VERSION } from '../platform/peers/peer-messages';
import type { Peer, Peers } from '../platform/peers/peers';

export interface EditorWindowsParts {
  readonly peers: Peers;
  readonly editor?: EditorWindow;
  /** Only a window has it, and a background process that a window started. */
  readonly openFolders?: () => readonly string[];
}

export interface FoundWindow {
  readonly editor: EditorWindow;
  readonly folders: readonly string[];
}

/** Finds the editor window for a folder: this process, or a peer. The command line and the service have none. */
export class EditorWindows {
  constructor(private readonly parts: EditorWindowsParts) {
    const { peers, editor, openFolders } = parts;
    if (!editor) return;
    peers.onQuery('findEditors', () => openFolders?.() ?? []);
    peers.onQuery('askEditor', ({ method, request }) => editor[method](request as never));
  }

  /** This window, if it has the folder open. Otherwise the others that have. */
  async withFolder(folder: string): Promise<FoundWindow[]> {
    const { peers, openFolders } = this.parts;
    const hasFolder = ({ folders }: FoundWindow): boolean => pathInWindow(folders, folder) !== undefined;
    if (!openFolders) return [];
    if (this.own && hasFolder(this.own)) return [this.own];
    const replies = await peers.notifyAll({ type: 'findEditors', version: EDITOR_VERSION });
    return replies
      .flatMap(({ peer, reply }) =>
        Array.isArray(reply) ? { editor: this.remote(peer), folders: reply as string[] } : [],
      )
      .filter(hasFolder);
  }

  get own(): FoundWindow | undefined {
    const { editor, openFolders } = this.parts;
    return editor && { editor, folders: openFolders?.() ?? [] };
  }

  private remote(peer: Peer): EditorWindow {
    const ask = async <Answer>(method: keyof EditorWindow, request: unknown): Promise<Answer> => {
      const reply = await this.parts.peers.query(peer, { type: 'askEditor', method, request });
      if (reply === false) throw new Error('No editor is attached: its window has just closed.');
      return reply as Answer;
    };
    return {
      diagnose: (request) => ask('diagnose', request),
      findSymbols: (request) => ask('findSymbols', request),
      readTerminals: (request) => ask('readTerminals', request),
    };
  }
}

/** The path as a window with these folders spells it. Nothing if it, or the target of its link, is outside them. */
export function pathInWindow(folders: readonly string[], path: string): string | undefined {
  const real = realPathOrSelf(path);
  for (const folder of folders) {
    const within = pathWithin(realPathOrSelf(folder), real);
    if (within !== undefined) return join(folder, within);
  }
  return undefined;
}
