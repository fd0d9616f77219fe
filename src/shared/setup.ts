export const INSTALL_ACTIONS = [
  'installCodex',
  'installCodexFromFile',
  'cancelCodexInstall',
  'activateCodexUpdate',
  'postponeCodexUpdate',
] as const;
export type InstallAction = (typeof INSTALL_ACTIONS)[number];

export const ACCOUNT_ACTIONS = [
  'chooseAccount',
  'addAccount',
  'manageAccounts',
  'refreshAccounts',
  'signIn',
  'signInToActiveAccount',
  'renewSignIn',
  'editProvider',
] as const;
export type AccountAction = (typeof ACCOUNT_ACTIONS)[number];

/** Each runs the command `wheelhouse.<action>`. */
export const SETUP_ACTIONS = [
  'reconnect',
  'openConfig',
  'showLog',
  'dismissWarnings',
  'openCodexSettings',
  'openProxySettings',
  'chooseCodex',
  'openInstallGuide',
  'signInWithBrowser',
  'signInWithDeviceCode',
  'signInWithApiKey',
  'openSignInPage',
  'cancelSignIn',
  'openSandboxGuide',
  'setUpSandbox',
  'importPersonalFiles',
  'useOwnHome',
  'keepPrivateHome',
  ...INSTALL_ACTIONS,
  ...ACCOUNT_ACTIONS,
] as const;
export type SetupAction = (typeof SETUP_ACTIONS)[number];

/** A notice about the state of Codex itself, with actions that the user can take. */
export interface Banner {
  readonly id: string;
  readonly severity: 'info' | 'progress' | 'warning' | 'error';
  /** An expected step of setting up. The chat shows it as part of its welcome, and never as an error. */
  readonly isFirstRun?: boolean;
  readonly title: string;
  /** Plain text, perhaps of several lines. */
  readonly detail?: string;
  /** Shown in the code font and offered for copying: a device code, a command, or Codex's own error. */
  readonly code?: string;
  /** The first is the primary one. */
  readonly actions: readonly { readonly label: string; readonly action: SetupAction }[];
}

export interface Model {
  readonly id: string;
  readonly name: string;
  readonly description: string;
  readonly efforts: readonly { readonly id: string; readonly description: string }[];
  readonly defaultEffort?: string;
  /** The description of the model's fast mode. Absent if it has none. */
  readonly fastMode?: string;
}

/** The state of Codex in this window, the same for all conversations. */
export interface Setup {
  /** Messages wait in the outbox until this is true. */
  readonly ready: boolean;
  readonly banners: readonly Banner[];
  /** The service tier that Codex's configuration names. */
  readonly configuredTier?: string;
  readonly models: readonly Model[];
  /** Set when there are several accounts. The next turn then uses the default model instead of an unlisted one. */
  readonly replacesUnlistedModels?: boolean;
  /** The model that Codex uses when a conversation selects none. It need not be in `models`. */
  readonly defaultModel?: string;
  readonly defaultEffort?: string;
}
