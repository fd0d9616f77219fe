import { chmodSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { messageOf } from '../../../shared/errors';
import { canonicalPath } from './canonical-path';
import { isInside } from './paths';

const IMAGES = 'images';
const GROUP_AND_OTHERS = 0o077;
const STICKY = 0o1000;

function dataFolderPath(env: NodeJS.ProcessEnv, userHome: string): string {
  return resolve(env.WHEELHOUSE_HOME || join(userHome, '.wheelhouse'));
}

/** Writes nothing if the folder is already private, so that a read-only one works. Windows has no modes to set. */
function makePrivate(path: string, userHome: string): void {
  if (!process.getuid) return;
  const { mode, uid } = statSync(path);
  if (uid !== process.getuid()) throw new Error('it belongs to another user');
  if (!(mode & GROUP_AND_OTHERS)) return;
  // Making /tmp or a home folder private would break other programs.
  if (mode & STICKY || isInside(realpathSync(path), userHome)) throw new Error('other programs use it too');
  chmodSync(path, mode & 0o700);
  if (statSync(path).mode & GROUP_AND_OTHERS) throw new Error('its disk does not keep permissions');
}

/** The folder for all of Wheelhouse's data. All windows share it, and no other user can enter it. */
export class DataFolder {
  readonly path: string;

  constructor(env: NodeJS.ProcessEnv, userHome: string) {
    this.path = dataFolderPath(env, userHome);
    try {
      mkdirSync(this.path, { recursive: true, mode: 0o700 });
    } catch (cause) {
      const advice = 'Set WHEELHOUSE_HOME to a folder that you can write to.';
      throw new Error(`Wheelhouse cannot make its data folder (${messageOf(cause)}). ${advice}`, { cause });
    }
    try {
      makePrivate(this.path, userHome);
    } catch (cause) {
      const problem = `Other users can read the data folder ${this.path}, and Wheelhouse cannot make it private`;
      const advice = 'Set WHEELHOUSE_HOME to a folder of its own that belongs to you.';
      throw new Error(`${problem} (${messageOf(cause)}). ${advice}`, { cause });
    }
  }

  /** Does not create the data folder, so that a webview can load even where creating it fails. */
  static imagesIn(env: NodeJS.ProcessEnv, userHome: string): string {
    return join(dataFolderPath(env, userHome), IMAGES);
  }

  /** For Node's compile cache. That is code, so a shared data folder has none. Throws if the data folder is missing. */
  static compileCacheIn(env: NodeJS.ProcessEnv, userHome: string): string | undefined {
    const path = dataFolderPath(env, userHome);
    const { mode, uid } = statSync(path);
    const isShared = process.getuid && (uid !== process.getuid() || mode & GROUP_AND_OTHERS);
    return isShared ? undefined : join(path, 'compile-cache');
  }

  /** Holds a socket for each Codex process, on which its hooks wait for a snapshot. */
  static hooksIn(path: string): string {
    return join(path, 'run', 'hooks');
  }

  static serversIn(path: string): string {
    return join(path, 'servers');
  }

  get database(): string {
    return join(this.path, 'wheelhouse.db');
  }

  /** A separate database, so that the outbox never waits for a snapshot's long write. */
  get snapshots(): string {
    return join(this.path, 'snapshots.db');
  }

  /** Locked by every process that has the databases open. */
  get lock(): string {
    return join(this.path, 'databases.lock');
  }

  /** Holds a folder for each additional account, with its login or its model catalog. */
  get accounts(): string {
    return join(this.path, 'accounts');
  }

  /** What the editor's background processes log once their window has closed. */
  get backgroundLog(): string {
    return join(this.path, 'services', 'background.log');
  }

  /** Holds the launcher of the command line. */
  get bin(): string {
    return join(this.path, 'bin');
  }

  /** The editor's Node path and settings, as last saved for the command line. */
  get editorRecord(): string {
    return join(this.path, 'editor.json');
  }

  /** Holds the images of drafts and messages. */
  get images(): string {
    return join(this.path, IMAGES);
  }

  /** Holds the plans that the command line wrote out for editing. */
  get plans(): string {
    return join(this.path, 'plans');
  }

  /** Holds a folder for each gated run, with the logs of its checks. */
  get runLogs(): string {
    return join(this.path, 'run-logs');
  }

  /** Lists the listening app-servers that we have started, with their tokens. */
  get servers(): string {
    return DataFolder.serversIn(this.path);
  }

  get sockets(): string {
    return join(this.path, 'run');
  }

  /** Canonical, as are `worktreeBackups` and `scratch`, because conversations work and undo writes in them. */
  get worktrees(): string {
    return canonicalPath(join(this.path, 'worktrees'));
  }

  /** Holds a folder for each worktree, with the backups needed to undo its applies and its removal. */
  get worktreeBackups(): string {
    return canonicalPath(join(this.path, 'worktree-backups'));
  }

  /** Holds a working folder for each conversation that has no project. */
  get scratch(): string {
    return canonicalPath(join(this.path, 'scratch'));
  }
}
