import type { ChangedFile } from '../../shared/review';

interface Look {
  readonly tooltip: string;
  readonly icon: string;
  readonly color: string;
}

const ADDED = 'gitDecoration.addedResourceForeground';
const DELETED = 'gitDecoration.deletedResourceForeground';
const MODIFIED = 'gitDecoration.modifiedResourceForeground';

/** How each kind of change shows in Source Control and the Explorer. */
export const LOOKS: Readonly<Record<ChangedFile['change'], Look>> = {
  added: { tooltip: 'Added by Codex', icon: 'diff-added', color: ADDED },
  deleted: { tooltip: 'Deleted by Codex', icon: 'diff-removed', color: DELETED },
  modified: { tooltip: 'Modified by Codex', icon: 'diff-modified', color: MODIFIED },
  renamed: { tooltip: 'Renamed by Codex', icon: 'diff-renamed', color: MODIFIED },
  mode: { tooltip: 'Permissions changed by Codex', icon: 'diff-modified', color: MODIFIED },
};
