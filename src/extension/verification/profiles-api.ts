import { createRequire } from 'node:module';
import type * as vscode from 'vscode';
import type * as ProfilesBundle from '../../services/gate/profiles';

export type ProfilesApi = typeof ProfilesBundle;

/** The profile code is a separate bundle, so that listing tasks opens no database. */
export function loadProfilesApi(context: vscode.ExtensionContext): ProfilesApi {
  const path = context.asAbsolutePath('dist/host/profiles.js');
  return createRequire(path)(path) as ProfilesApi;
}
