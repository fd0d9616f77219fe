export type { AccountRouter } from './account-router';
export type { Accounts, ProviderDraft } from './accounts';
export type { SecretStore } from './api-key-store';
export type { AccountSignIn } from './chatgpt-sign-in';
export { ConnectionTest } from './connection-test';
export { createAccounts, type AccountOptions } from './create-accounts';
export { PROVIDER_PRESETS, URL_PLACEHOLDER, type ProviderPreset } from './provider-presets';
export { dueAfterReset } from './quota-waiter';
