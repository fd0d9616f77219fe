import * as vscode from 'vscode';
import type { ComposerPreferences } from '../../services/conversations';

export function readComposerPreferences(): ComposerPreferences {
  const settings = vscode.workspace.getConfiguration('wheelhouse.chat');
  const sideModel = settings.get('sideModel');
  return {
    suggestions: settings.get('suggestNextMessage') === true,
    titles: settings.get('automaticTitles') === true,
    sideModel: typeof sideModel === 'string' ? sideModel.trim() : '',
    mentionRunning: settings.get('shareRunningConversations') === true,
  };
}
