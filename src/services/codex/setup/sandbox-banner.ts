import type { Banner } from '../../../shared/setup';
import type { SetupFacts } from './setup-facts';

const GUIDE = { label: 'Sandbox Guide', action: 'openSandboxGuide' } as const;
const SET_UP = { label: 'Set Up Sandbox…', action: 'setUpSandbox' } as const;
const CHECK_AGAIN = { label: 'Check Again', action: 'reconnect' } as const;
const DISMISS = { label: 'Dismiss', action: 'dismissWarnings' } as const;
const MEANWHILE = 'Until then, commands fail or need your approval to run outside it.';

export function sandboxBanner({ sandbox, platform }: SetupFacts): Banner | undefined {
  if (!sandbox) return undefined;
  const warning = { id: 'sandbox', severity: 'warning', actions: [SET_UP, GUIDE, DISMISS] } as const;
  switch (sandbox.state) {
    case 'working':
      return undefined;
    case 'settingUp':
      return { id: 'sandbox', severity: 'progress', title: 'Setting up the sandbox…', actions: [] };
    case 'notConfigured': {
      const detail = `This is needed once. ${MEANWHILE}`;
      return { ...warning, title: 'Codex’s sandbox is not set up', detail };
    }
    case 'updateRequired': {
      const detail = `Set it up again. ${MEANWHILE}`;
      return { ...warning, title: 'Codex’s sandbox needs an update', detail };
    }
    case 'setupFailed': {
      const detail = 'Try again, without administrator rights if you do not have them.';
      return { ...warning, title: 'The sandbox could not be set up', detail, code: sandbox.cause };
    }
    case 'broken':
      return {
        ...warning,
        title: 'Codex’s sandbox cannot start',
        detail: `${advice(platform, sandbox.cause)}\n${MEANWHILE}`,
        code: sandbox.cause,
        actions: [platform === 'win32' ? SET_UP : CHECK_AGAIN, GUIDE, DISMISS],
      };
  }
}

function advice(platform: NodeJS.Platform, cause: string): string {
  if (platform === 'win32') return 'Set it up again, or open the project in WSL 2.';
  if (platform === 'darwin')
    return 'It uses sandbox-exec, which cannot run inside another sandbox. Start the editor from the Dock.';
  if (/WSL ?1/.test(cause))
    return 'It needs WSL 2. Convert the distribution with "wsl --set-version <name> 2".';
  if (/namespace|uid map|RTM_NEW|not permitted/i.test(cause)) {
    return (
      'It needs user namespaces, which this system restricts. On Ubuntu, install the bubblewrap package ' +
      'and load its AppArmor profile. In a container, allow user namespaces in its security options.'
    );
  }
  return 'It needs a working bubblewrap. Install the bubblewrap package of your distribution.';
}
