import { basename } from 'node:path';
import { messageOf } from '../../../shared/errors';
import { redact } from '../../../shared/redact';
import type { Banner, Setup } from '../../../shared/setup';
import { CrashLimitError, UnreachableError } from '../protocol';
import { INSTALL_BUTTONS, installBanner, updateBanner } from './install-banner';
import { sandboxBanner } from './sandbox-banner';
import { configError, isReady, isStarting, type SetupFacts } from './setup-facts';
import { signInBanner } from './sign-in-banner';
import { NotInstalledError, StartError } from './start-error';

const RECONNECT = { label: 'Reconnect', action: 'reconnect' } as const;
const SHOW_LOG = { label: 'Show Log', action: 'showLog' } as const;
const OPEN_CONFIG = { label: 'Open File', action: 'openConfig' } as const;
const DISMISS = { label: 'Dismiss', action: 'dismissWarnings' } as const;

const FIX_BUTTONS: Record<StartError['about'], Banner['actions']> = {
  binary: [
    { label: 'Choose Program…', action: 'chooseCodex' },
    RECONNECT,
    { label: 'Install Guide', action: 'openInstallGuide' },
  ],
  install: INSTALL_BUTTONS,
  home: [{ label: 'Open Settings', action: 'openCodexSettings' }, RECONNECT],
  proxy: [{ label: 'Open Settings', action: 'openProxySettings' }, RECONNECT],
};

/** Derives the state that the UI shows (readiness, banners and models) from the facts. */
export function toSetup(facts: SetupFacts): Setup {
  const { models = [], defaultModel: catalogDefault } = facts.catalog ?? {};
  const config = facts.config?.loaded ? facts.config : undefined;
  // Another account may lack the model that the configuration names.
  const defaultModel = facts.switched ? catalogDefault : (config?.model ?? catalogDefault);
  return {
    ready: isReady(facts),
    // Codex's errors can quote a value from the configuration.
    banners: toBanners(facts).map((each) => (each.code ? { ...each, code: redact(each.code) } : each)),
    models,
    ...(facts.hasMultipleAccounts && { replacesUnlistedModels: true }),
    defaultModel,
    configuredTier: config?.tier,
    defaultEffort: config?.effort ?? models.find((model) => model.id === defaultModel)?.defaultEffort,
  };
}

/** A blocking error is shown alone, because the other problems may only be its consequences. */
function toBanners(facts: SetupFacts): Banner[] {
  const blocker = serverBanner(facts) ?? configBanner(facts);
  if (blocker) return [blocker];
  if (facts.server.state !== 'connected') return [];
  const advice = isReady(facts) ? [sandboxBanner(facts), updateBanner(facts.install)] : [];
  const banners = [ownHomeBanner(facts), signInBanner(facts), warningsBanner(facts), ...advice];
  return banners.filter((banner) => banner !== undefined);
}

function serverBanner(facts: SetupFacts): Banner | undefined {
  const { server, slow } = facts;
  if (server.state === 'failed') {
    const banner = installBanner(facts.install) ?? failureBanner(server.error);
    const isFirstRun = server.error instanceof NotInstalledError && facts.install?.state !== 'failed';
    return isFirstRun ? { ...banner, isFirstRun } : banner;
  }
  const progress = { id: 'server', severity: 'progress', actions: [SHOW_LOG] } as const;
  if (server.state === 'restarting') return { ...progress, title: 'Codex stopped. Starting it again…' };
  return slow && isStarting(facts) ? { ...progress, title: 'Starting Codex…' } : undefined;
}

function failureBanner(error: unknown): Banner {
  const failure = { id: 'server', severity: 'error', actions: [RECONNECT, SHOW_LOG] } as const;
  if (error instanceof StartError) {
    const { title, detail, code, about } = error;
    return { ...failure, title, detail, code, actions: FIX_BUTTONS[about] };
  }
  if (error instanceof UnreachableError) {
    const detail = `${error.message} Start it with this command, or clear wheelhouse.codex.endpoint.`;
    const code = 'wheelhouse codex serve';
    return { ...failure, title: 'Codex’s server is not running', detail, code, actions: FIX_BUTTONS.home };
  }
  if (error instanceof CrashLimitError) {
    const detail = 'Wheelhouse no longer restarts it. Your conversations and unsent messages are kept.';
    return { ...failure, title: 'Codex keeps stopping', detail, code: error.lastCrash };
  }
  return { ...failure, title: 'Codex could not start', code: messageOf(error) };
}

function configBanner(facts: SetupFacts): Banner | undefined {
  const error = facts.server.state === 'connected' ? configError(facts) : undefined;
  if (!error) return undefined;
  // In a narrow panel, the full path would push the error itself out of sight.
  const path = error.position?.path ?? '';
  return {
    id: 'config',
    severity: 'error',
    title: 'Codex cannot load its configuration',
    detail: 'Correct the file and save it, then reconnect.',
    code: error.text.replace(path, () => basename(path)).trim(),
    actions: [OPEN_CONFIG, RECONNECT],
  };
}

function warningsBanner({ notices }: SetupFacts): Banner | undefined {
  if (notices.length === 0) return undefined;
  const aboutConfig = notices.some((notice) => notice.kind === 'config');
  return {
    id: 'warnings',
    severity: 'warning',
    title: aboutConfig ? 'Part of your Codex configuration does not apply' : 'Codex has a warning',
    code: notices.map((notice) => notice.text).join('\n\n'),
    actions: aboutConfig ? [OPEN_CONFIG, RECONNECT, DISMISS] : [DISMISS],
  };
}

function ownHomeBanner({ offeredHome, signIn }: SetupFacts): Banner | undefined {
  if (!offeredHome || signIn.state !== 'idle') return undefined;
  return {
    id: 'ownHome',
    severity: 'info',
    isFirstRun: true,
    title: 'Use your Codex login and history?',
    detail: `Wheelhouse can work in ${offeredHome}. Otherwise it follows your settings there, with a login and history of its own.`,
    actions: [
      { label: 'Use My Codex Home', action: 'useOwnHome' },
      { label: 'Keep Separate', action: 'keepPrivateHome' },
    ],
  };
}
