import type {
  CodexConfig,
  CodexNotice,
  LoginStatus,
  ModelCatalog,
  SandboxStatus,
  ServerStatus,
  UnavailableReason,
} from '../protocol';
import type { InstallState } from './install-banner';
import type { SignInState } from './sign-in-flow';

/** What we have found out about Codex so far. An absent field is not known yet. */
export interface SetupFacts {
  readonly platform: NodeJS.Platform;
  /** The browser runs on another machine than Codex. */
  readonly remote: boolean;
  readonly server: ServerStatus;
  readonly slow: boolean;
  readonly signIn: SignInState;
  readonly notices: readonly CodexNotice[];
  readonly config?: CodexConfig;
  readonly account?: LoginStatus | { readonly error: string } | { readonly unavailable: UnavailableReason };
  readonly catalog?: ModelCatalog;
  /** The account has changed, so nothing may be sent before its models are known. */
  readonly switched?: boolean;
  readonly hasMultipleAccounts?: boolean;
  readonly install?: InstallState;
  readonly sandbox?: SandboxStatus;
  /** The user's own Codex home, while it is offered in place of the private one. */
  readonly offeredHome?: string;
}

/** Prefers the start-up warning, because only it gives the line number. */
export function configError({ notices, config }: SetupFacts): CodexNotice | undefined {
  const reported = notices.find((notice) => notice.kind === 'brokenConfig');
  return reported ?? (config?.loaded === false ? { kind: 'brokenConfig', text: config.error } : undefined);
}

/** Codex is starting, or has not yet reported enough for us to know whether it is ready. */
export function isStarting({ server, config, account, switched, catalog }: SetupFacts): boolean {
  if (server.state === 'connected') return !config || !account || (switched === true && !catalog);
  return server.state === 'starting' || server.state === 'restarting';
}

export function isReady(facts: SetupFacts): boolean {
  const { server, account } = facts;
  if (server.state !== 'connected' || isStarting(facts) || configError(facts)) return false;
  return account !== undefined && 'needsSignIn' in account && !account.needsSignIn;
}
