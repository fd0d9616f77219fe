import type { Banner } from '../../../shared/setup';
import type { SetupFacts } from './setup-facts';

const BROWSER = { label: 'Sign In with ChatGPT', action: 'signInWithBrowser' } as const;
const DEVICE_CODE = { label: 'Use a Device Code', action: 'signInWithDeviceCode' } as const;
const API_KEY = { label: 'Use an API Key', action: 'signInWithApiKey' } as const;
const MORE = { label: 'More…', action: 'signIn' } as const;
const PROVIDER = { label: 'Use a Provider…', action: 'addAccount' } as const;
const OPEN_PAGE = { label: 'Open Sign-In Page', action: 'openSignInPage' } as const;
const CANCEL = { label: 'Cancel', action: 'cancelSignIn' } as const;

export function signInBanner({ signIn, account, remote }: SetupFacts): Banner | undefined {
  const id = 'signIn';
  // The browser redirects to a port on its own machine, which in a remote window is not where Codex runs.
  const methods = remote
    ? [{ ...DEVICE_CODE, label: BROWSER.label }, API_KEY, MORE]
    : [BROWSER, DEVICE_CODE, API_KEY];
  const needed = account !== undefined && 'needsSignIn' in account && account.needsSignIn;

  const progress = { id, severity: 'progress', isFirstRun: needed } as const;
  if (signIn.state === 'starting') return { ...progress, title: 'Signing in…', actions: [CANCEL] };
  if (signIn.state === 'waiting') return { ...progress, ...waiting(signIn.url, signIn.code) };
  if (signIn.state === 'failed') {
    const actions = needed ? methods : [...methods, CANCEL];
    return { id, severity: 'error', title: 'The sign-in did not work', code: signIn.reason, actions };
  }
  if (account && 'unavailable' in account) {
    const { title, detail, takesKey } = account.unavailable;
    const actions = [
      { label: takesKey ? 'Set Key…' : 'Sign In…', action: 'signInToActiveAccount' },
      { label: 'Switch Account…', action: 'chooseAccount' },
      { label: 'Reconnect', action: 'reconnect' },
    ] as const;
    return { id: 'account', severity: 'error', title, detail, actions };
  }
  if (account && 'error' in account) {
    const actions = [
      { label: 'Reconnect', action: 'reconnect' },
      { label: 'Sign In…', action: 'signIn' },
    ] as const;
    return { id, severity: 'error', title: 'Codex cannot read your account', code: account.error, actions };
  }
  if (!needed) return undefined;
  const detail = 'Use your ChatGPT plan, or an OpenAI API key that is billed by use.';
  const actions = [...methods, PROVIDER];
  return { id, severity: 'info', isFirstRun: true, title: 'Sign in to Codex', detail, actions };
}

function waiting(url: string, code?: string): Omit<Banner, 'id' | 'severity'> {
  if (code) {
    const detail = `Open ${url}, sign in, and enter this code.`;
    return { title: 'Waiting for your sign-in', detail, code, actions: [OPEN_PAGE, CANCEL] };
  }
  return {
    title: 'Finish signing in in your browser',
    detail: 'If the browser ends on a page that does not load, use a device code instead.',
    actions: [OPEN_PAGE, DEVICE_CODE, CANCEL],
  };
}
