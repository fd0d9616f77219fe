// Text shared by the editor and the CLI. Both load this file at start-up, so it imports only types.
import type { InstallRecord } from '../setup';
import type { InstallProgress } from './install-job';
import type { PruneResult } from './version-installer';

const STEP_LABELS = {
  finding: 'Looking up the release',
  verifying: 'Checking the SHA-256',
  unpacking: 'Unpacking',
  proving: 'Checking that it runs',
  publishing: 'Moving it into place',
  recording: 'Recording the version',
  pruning: 'Removing old versions',
};

export function installProgressText(progress: InstallProgress): string {
  if (progress.step === 'waiting') return `Waiting for “${progress.holder}”, which is installing Codex`;
  if (progress.step !== 'downloading') return STEP_LABELS[progress.step];
  const megabytes = (bytes: number): number => Math.round(bytes / 1e6);
  return `Downloading ${progress.version}: ${megabytes(progress.bytes)} of ${megabytes(progress.size)} MB`;
}

export function pruneResultText({ removed, inUse }: PruneResult): string {
  const done = removed.length > 0 ? `Removed Codex ${removed.join(', ')}.` : 'No version was removed.';
  return inUse.length > 0 ? `${done} Still in use, and so kept: ${inUse.join(', ')}.` : done;
}

export function versionLabels(version: string, inUse: boolean, record: InstallRecord | undefined): string {
  const labels = [
    version === record?.active && (record.pinned ? 'active, pinned' : 'active'),
    version === record?.pending && 'pending',
    version === record?.previous && 'previous',
    inUse && 'in use',
  ];
  return labels.filter(Boolean).join(', ');
}
