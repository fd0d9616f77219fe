import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '../../shared/errors';
import type { CodexServer } from '../codex/server';
import { reloadSkills } from '../codex/skills';
import { Emitter } from '../events';

const FILES = ['AGENTS.md', 'AGENTS.override.md'];
const FOLDERS = ['skills', 'rules'];
const ANSWERED = '.personal-files-answered';

export interface CopyReport {
  readonly copied: readonly string[];
  readonly failures: readonly string[];
}

/** The user's global instructions, skills and rules, which a private home starts without. */
export class PersonalFiles {
  private readonly answered = new Emitter<void>();
  readonly onAnswer = this.answered.event;

  constructor(
    readonly source: string,
    private readonly home: string,
    private readonly server: CodexServer,
  ) {}

  /** What there is to bring, such as `AGENTS.md` and `skills/deploy`, until the user has answered once. */
  async offer(): Promise<string[]> {
    return existsSync(join(this.home, ANSWERED)) ? [] : this.missing();
  }

  /** Leaves alone whatever the home already has. A skill counts as one thing, so two are never mixed. */
  async copy(): Promise<CopyReport> {
    await this.closeOffer();
    const copied: string[] = [];
    const failures: string[] = [];
    for (const entry of await this.missing()) {
      try {
        await this.copyWhole(entry);
        copied.push(entry);
      } catch (error) {
        failures.push(`${entry}: ${messageOf(error)}`);
      }
    }
    const { status } = this.server;
    if (status.state === 'connected') await reloadSkills(status.connection);
    return { copied, failures };
  }

  async closeOffer(): Promise<void> {
    await mkdir(this.home, { recursive: true, mode: 0o700 });
    await writeFile(join(this.home, ANSWERED), '');
    this.answered.fire();
  }

  private async missing(): Promise<string[]> {
    const inFolders = await Promise.all(FOLDERS.map((folder) => this.entriesOf(folder)));
    return [...FILES, ...inFolders.flat()].filter(
      (entry) => existsSync(join(this.source, entry)) && !existsSync(join(this.home, entry)),
    );
  }

  private async entriesOf(folder: string): Promise<string[]> {
    const path = join(this.source, folder);
    const names = existsSync(path) ? await readdir(path) : [];
    // Codex unpacks its own skills into `.system` in every home.
    return names.filter((name) => !name.startsWith('.')).map((name) => `${folder}/${name}`);
  }

  /** Half a skill would count as present, and never be copied again. */
  private async copyWhole(entry: string): Promise<void> {
    const staging = await mkdtemp(join(this.home, '.import-'));
    const target = join(this.home, entry);
    try {
      // Codex appends to its rules, which must not reach the original through a link.
      await cp(join(this.source, entry), join(staging, 'copy'), { recursive: true, dereference: true });
      await mkdir(dirname(target), { recursive: true });
      await rename(join(staging, 'copy'), target);
    } finally {
      await rm(staging, { recursive: true, force: true });
    }
  }
}
