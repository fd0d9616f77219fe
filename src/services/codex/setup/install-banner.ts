import { redact } from '../../../shared/redact';
import type { Banner } from '../../../shared/setup';

export type InstallState =
  | { readonly state: 'working'; readonly progress: string }
  | { readonly state: 'paused' }
  | { readonly state: 'failed'; readonly message: string }
  | { readonly state: 'ready'; readonly version: string };

const FROM_FILE = { label: 'Install from File…', action: 'installCodexFromFile' } as const;
const CHOOSE = { label: 'Choose Program…', action: 'chooseCodex' } as const;

export const INSTALL_BUTTONS: Banner['actions'] = [
  { label: 'Download and Start', action: 'installCodex' },
  FROM_FILE,
  CHOOSE,
  { label: 'Reconnect', action: 'reconnect' },
];

/** Replaces the banner that says that Codex is missing. */
export function installBanner(install: InstallState | undefined): Banner | undefined {
  if (!install || install.state === 'ready') return undefined;
  const id = 'install';
  if (install.state === 'failed') {
    const retry = { label: 'Download Again', action: 'installCodex' } as const;
    const actions = [retry, FROM_FILE, CHOOSE, { label: 'Show Log', action: 'showLog' } as const];
    const detail = redact(install.message);
    return { id, severity: 'error', title: 'Codex was not installed', detail, actions };
  }
  if (install.state === 'paused') {
    const actions = [{ label: 'Resume', action: 'installCodex' } as const, ...INSTALL_BUTTONS.slice(1)];
    const detail = 'The partial download is kept, so you can resume it.';
    return { id, severity: 'info', title: 'The download was cancelled', detail, actions };
  }
  const actions = [{ label: 'Cancel', action: 'cancelCodexInstall' } as const];
  return { id, severity: 'progress', title: 'Installing Codex…', detail: install.progress, actions };
}

export function updateBanner(install: InstallState | undefined): Banner | undefined {
  if (install?.state !== 'ready') return undefined;
  return {
    id: 'update',
    severity: 'info',
    title: `Codex ${install.version} is ready`,
    detail: 'It takes over when Codex next starts.',
    actions: [
      { label: 'Restart Codex', action: 'activateCodexUpdate' },
      { label: 'Later', action: 'postponeCodexUpdate' },
    ],
  };
}
