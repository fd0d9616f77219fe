export type { AccountRouter } from './account-router';
export type { Accounts, AccountSignIn, ProviderDraft } from './accounts';
export { ConnectionTest } from './connection-test';
export { createAccounts, type AccountOptions } from './create-accounts';
export { PROVIDER_PRESETS, URL_PLACEHOLDER, type ProviderPreset } from './provider-presets';
