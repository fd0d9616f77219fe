import { joinRelative } from '../platform/files/paths';
import type { TurnRecord } from './turn-store';
import { pathOf } from './unreviewed-store';
import type { FileDiff } from './changed-files';
import { entryOf, sameEntry, type Contents } from './content';
import type { Joined, ReviewRecords, Update } from './review-records';
import { Standing } from './standing';

/** Keeps whole files, or one turn's part of them. Edits that are currently absent from a file stay unreviewed. */
export class Keeper {
  constructor(
    private readonly records: ReviewRecords,
    private readonly contents: Contents,
  ) {}

  async files(files: readonly Joined[]): Promise<void> {
    const updates: Update[] = [];
    for (const [folder, group] of Map.groupBy(files, ({ file }) => file.folder)) {
      const view = await this.records.viewOf(folder);
      for (const joined of group) {
        const { file, record, source } = joined;
        const current = await view.read(file.path).catch(() => null);
        if (current === null || sameEntry(entryOf(current), file.after))
          updates.push(
            ...[record, source].flatMap((read): Update | [] => (read ? { read, verdict: 'kept' } : [])),
          );
        else
          updates.push(
            ...(await this.records.updatesTo(
              joined,
              (await Standing.of(file, current, this.contents)).keepingAll(),
              'kept',
            )),
          );
      }
    }
    await this.records.save(updates);
  }

  async turn({ turnId, folder }: TurnRecord, files: readonly FileDiff[]): Promise<void> {
    const states = this.records.store.statesOf(turnId, folder);
    const open = files.filter(({ path }) => states.get(path) === 'unreviewed');
    const changes = new Map(open.map((file) => [joinRelative(folder, file.path), file]));
    const isShared = ({ record }: Joined): boolean =>
      this.records.store
        .reviewsOf(pathOf(record))
        .some((row) => row.turnId !== turnId && row.state === 'unreviewed');
    const { shared = [], own = [] } = Object.groupBy(this.records.at([...changes.keys()]), (file) =>
      isShared(file) ? 'shared' : 'own',
    );
    await this.files(own);
    for (const joined of shared) {
      const { before, after } = changes.get(pathOf(joined.record)) ?? {};
      const sides = await Promise.all([this.contents.load(before), this.contents.load(after)]);
      const standing = await this.records.standingOf(joined);
      await this.records.save(await this.records.updatesTo(joined, standing.keepingChange(...sides), 'kept'));
    }
    // Mark the files as kept even where a later turn has replaced all of this turn's lines.
    this.records.decide(turnId, folder, open, 'kept', 'unreviewed');
  }
}
