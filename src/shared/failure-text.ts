// A failure or a wait on one line, for the command line, runs and the inbox.
import { firstLine } from './format';
import type { Banner, Setup } from './setup';
import type { TurnFailure, TurnWait } from './transcript';

const SIGN_IN_ADVICE = 'Sign in from the editor or with "wheelhouse login".';

export function failureText({ summary, detail, advice = '' }: TurnFailure): string {
  return sentences([summary, firstLine(detail, 700), advice]);
}

/** The banner that says why Codex is not ready. */
export function blockingBanner({ banners }: Setup): Banner | undefined {
  // The offer of the user's own home stands above the sign-in, and is no cause.
  const causes = banners.filter(({ id }) => id !== 'ownHome');
  return causes.find(({ severity }) => severity === 'error') ?? causes[0];
}

/** Why no turn can start while Codex is not ready. */
export function setupFailure(setup: Setup): TurnFailure {
  const banner = blockingBanner(setup);
  // That banner is an invitation, which would not read as a cause.
  if (banner?.id === 'signIn' && banner.severity === 'info')
    return { summary: 'Codex is not signed in.', detail: SIGN_IN_ADVICE, nextStep: 'signIn' };
  const needsSignIn = banner?.actions.some(({ action }) => action.startsWith('signIn'));
  const detail = [banner?.detail, banner?.code].filter(Boolean).join('\n');
  return {
    summary: banner?.title ?? 'Codex is not ready.',
    detail,
    nextStep: needsSignIn ? 'signIn' : 'retry',
  };
}

export function turnWaitText({ text, detail = '' }: TurnWait): string {
  return sentences([text, ...detail.split('\n')]);
}

function sentences(parts: readonly string[]): string {
  return parts
    .filter(Boolean)
    .map((part) => part.replace(/[^.!?…。]$/, '$&.'))
    .join(' ');
}
