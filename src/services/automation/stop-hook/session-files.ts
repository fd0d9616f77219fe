import { rmSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { InputError } from '../../platform/input-error';
import { readIfThere } from '../../platform/files/json-file';
import { replaceFile } from '../../platform/files/whole-file';

const text = z.string('must be text');
const ABOUT = { version: z.literal(1, 'must be 1'), session_id: text };
const INBOX = z.object({ team: text, name: text, agmsg_db: text.optional() });
const MARKER = INBOX.extend({ ...ABOUT, cwd: text, updated_at: text });
/** codex-monitor's file has no `mail`, because it marks mail as read before delivering it. */
const PENDING = z.object({ ...ABOUT, reason: text, mail: INBOX.extend({ ids: z.array(text) }).optional() });

export type Inbox = z.infer<typeof INBOX>;
export type Marker = z.infer<typeof MARKER>;
export type Pending = z.infer<typeof PENDING>;

/** The hook's state for one thread. It uses codex-monitor's files, so that an armed thread can migrate to us. */
export class SessionFiles {
  readonly markerFile: string;
  private readonly pendingFile: string;

  constructor(
    userHome: string,
    private readonly session: string,
  ) {
    if (!/^[\w-]{1,128}$/.test(session))
      throw new InputError(`"${session}" is not a session id: use up to 128 letters, digits, - and _.`);
    const folder = join(userHome, '.codex-monitor', 'app-hooks');
    this.markerFile = join(folder, `${session}.json`);
    this.pendingFile = join(folder, `${session}.pending.json`);
  }

  get marker(): Marker | undefined {
    return readIfThere(this.markerFile, MARKER);
  }

  /** Mail that went to Codex, with no sign yet that the agent got it. */
  get pending(): Pending | undefined {
    return readIfThere(this.pendingFile, PENDING);
  }

  arm(inbox: Inbox, cwd: string): void {
    this.write(this.markerFile, { ...inbox, cwd, updated_at: String(Math.floor(Date.now() / 1000)) });
  }

  /** Returns whether the thread was armed. */
  disarm(): boolean {
    const wasArmed = existsSync(this.markerFile);
    rmSync(this.markerFile, { force: true });
    return wasArmed;
  }

  hold(pending: Pick<Pending, 'reason' | 'mail'>): void {
    this.write(this.pendingFile, pending);
  }

  release(): void {
    rmSync(this.pendingFile, { force: true });
  }

  private write(file: string, fields: object): void {
    replaceFile(
      file,
      `${JSON.stringify({ version: 1, session_id: this.session, ...fields }, undefined, 2)}\n`,
    );
  }
}
