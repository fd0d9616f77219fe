import type { ChangedFile } from '../../../shared/review';

interface ChangeStyle {
  readonly tooltip: string;
  readonly color: string;
}

const ADDED = 'gitDecoration.addedResourceForeground';
const DELETED = 'gitDecoration.deletedResourceForeground';
const MODIFIED = 'gitDecoration.modifiedResourceForeground';

/** How each kind of change shows in Codex Changes and the Explorer. */
export const CHANGE_STYLES: Readonly<Record<ChangedFile['change'], ChangeStyle>> = {
  added: { tooltip: 'Added by Codex', color: ADDED },
  deleted: { tooltip: 'Deleted by Codex', color: DELETED },
  modified: { tooltip: 'Modified by Codex', color: MODIFIED },
  renamed: { tooltip: 'Renamed by Codex', color: MODIFIED },
  mode: { tooltip: 'Permissions changed by Codex', color: MODIFIED },
};
