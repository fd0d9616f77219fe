import type { ServerNotification, v2 } from '../generated';

/** Lines and columns count from 1. */
export interface FilePosition {
  readonly path: string;
  readonly line?: number;
  readonly column?: number;
}

/** A warning from Codex that belongs to no conversation. */
export interface CodexNotice {
  /** `brokenConfig`: Codex runs on its defaults. `config`: Codex ignores part of it. `remark`: only logged. */
  readonly kind: 'brokenConfig' | 'config' | 'warning' | 'remark';
  readonly text: string;
  readonly position?: FilePosition;
}

export function toCodexNotice({ method, params }: ServerNotification): CodexNotice | undefined {
  switch (method) {
    case 'configWarning':
      return configNotice(params);
    case 'warning':
      return params.threadId ? undefined : { kind: 'warning', text: params.message };
    case 'deprecationNotice':
      return { kind: 'remark', text: lines(params.summary, params.details) };
    case 'windows/worldWritableWarning':
      return { kind: 'warning', text: worldWritable(params) };
    default:
      return undefined;
  }
}

function configNotice({ summary, details, path, range }: v2.ConfigWarningNotification): CodexNotice {
  const position = path ? { path, ...range?.start } : undefined;
  if (summary.startsWith('Invalid configuration'))
    return { kind: 'brokenConfig', text: details ?? summary, position };
  // Codex warns whenever it uses its bundled bubblewrap. The sandbox probe finds out whether that works.
  const kind = summary.includes('bubblewrap') ? 'remark' : 'config';
  return { kind, text: lines(summary, details), position };
}

function worldWritable(warning: v2.WindowsWorldWritableWarningNotification): string {
  const { samplePaths, extraCount, failedScan } = warning;
  return lines(
    'The sandbox cannot protect folders that everyone may write to.',
    ...samplePaths,
    extraCount > 0 ? `and ${extraCount} more` : null,
    failedScan ? 'Codex could not finish looking for them.' : null,
  );
}

function lines(...parts: (string | null)[]): string {
  return parts.filter(Boolean).join('\n');
}
