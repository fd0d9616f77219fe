import * as vscode from 'vscode';
import { TONE_ICONS, type Tone } from '../../shared/status-label';

const COLORS: Readonly<Partial<Record<Tone, string>>> = {
  good: 'testing.iconPassed',
  bad: 'list.errorForeground',
  waiting: 'editorWarning.foreground',
};

/** A codicon, in a colour of the theme. */
export function icon(name: string, color?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, color ? new vscode.ThemeColor(color) : undefined);
}

export function toneIconName(tone: Tone): string {
  return tone === 'running' ? `${TONE_ICONS.running}~spin` : TONE_ICONS[tone];
}

export function toneIcon(tone: Tone): vscode.ThemeIcon {
  return icon(toneIconName(tone), COLORS[tone]);
}
