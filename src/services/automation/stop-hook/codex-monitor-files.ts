import { rmSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { replaceFile } from '../../platform/files/atomic-write';
import { readJsonIfExists } from '../../platform/files/json-file';
import { InputError } from '../../platform/input-error';

const text = z.string('must be text');
const HEADER = { version: z.literal(1, 'must be 1'), session_id: text };
const INBOX = z.object({ team: text, name: text, agmsg_db: text.optional() });
const MARKER = INBOX.extend({ ...HEADER, cwd: text, updated_at: text });
/** codex-monitor's file has no `mail`, because it marks mail as read before delivering it. */
const PENDING = z.object({ ...HEADER, reason: text, mail: INBOX.extend({ ids: z.array(text) }).optional() });

export type AgmsgInbox = z.infer<typeof INBOX>;
export type HookMarker = z.infer<typeof MARKER>;
export type PendingMail = z.infer<typeof PENDING>;

/** The hook's state for one thread. It uses codex-monitor's files, so that an armed thread can migrate to us. */
export class HookSessionFiles {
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

  get marker(): HookMarker | undefined {
    return readJsonIfExists(this.markerFile, MARKER);
  }

  /** Mail that went to Codex, with no sign yet that the agent got it. */
  get pending(): PendingMail | undefined {
    return readJsonIfExists(this.pendingFile, PENDING);
  }

  arm(inbox: AgmsgInbox, cwd: string): void {
    this.write(this.markerFile, { ...inbox, cwd, updated_at: String(Math.floor(Date.now() / 1000)) });
  }

  /** Returns whether the thread was armed. */
  disarm(): boolean {
    const wasArmed = existsSync(this.markerFile);
    rmSync(this.markerFile, { force: true });
    return wasArmed;
  }

  setPending(pending: Pick<PendingMail, 'reason' | 'mail'>): void {
    this.write(this.pendingFile, pending);
  }

  clearPending(): void {
    rmSync(this.pendingFile, { force: true });
  }

  private write(file: string, fields: object): void {
    const content = { version: 1, session_id: this.session, ...fields };
    replaceFile(file, `${JSON.stringify(content, undefined, 2)}\n`);
  }
}
