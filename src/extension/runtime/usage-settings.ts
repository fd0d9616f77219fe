import * as vscode from 'vscode';
import type { UsageSettings } from '../../services/usage';

/** VS Code merges the user's prices into the defaults. The settings' scope stops a workspace from overriding them. */
export function readUsageSettings(): UsageSettings {
  const settings = vscode.workspace.getConfiguration('wheelhouse.usage');
  return { prices: settings.get('prices'), fastMultiplier: settings.get('fastMultiplier') };
}
