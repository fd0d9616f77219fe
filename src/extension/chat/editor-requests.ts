import * as vscode from 'vscode';
import type { Conversation } from '../../services/conversations';
import type { Services } from '../../services/create-services';
import type { EditorRequest } from '../../shared/messages';
import { requireStat, resolveFileLink } from '../file-menu/file-link';
import { performReviewRequest } from '../review/review-requests';
import { runCommand } from '../ui/commands';
import { currentEditor } from '../ui/current-editor';
import { columnForFiles } from '../ui/open';
import { attachDropped } from './attachments/attach-dropped';
import { fileAttachment } from './attachments/attachments';
import { pickFiles, pickFolders } from './attachments/pick-files';
import { editMessage } from './edit-message';
import { showPrompt } from './prompt-document';
import { saveDocuments, unsavedFiles } from './unsaved-files';

export async function performEditorRequest(
  request: EditorRequest,
  conversation: Conversation,
  services: Services,
): Promise<void> {
  const { folder } = conversation.state;
  const conversationId = conversation.id;
  switch (request.type) {
    case 'openFile':
      return openFile(
        request,
        request.turnId ? services.review.turns.turnFolder(request.turnId) : folder,
        services.codex.home,
      );
    case 'openUrl':
      return void (await vscode.env.openExternal(vscode.Uri.parse(request.url, true)));
    case 'showPrompt':
      return showPrompt(conversation, request.promptId);
    case 'copy':
      return vscode.env.clipboard.writeText(request.text);
    case 'insertCode':
      return insertCode(request.text);
    case 'editMessage':
      return editMessage(request, conversation, services);
    case 'fork':
      return runCommand('forkConversation', { conversationId, turnId: request.turnId });
    case 'switchConversation':
      return runCommand('history.search', { conversationId, entryId: request.entryId });
    case 'attachFiles':
      return conversation.composer.attach((await pickFiles(folder)).map(fileAttachment));
    case 'attachFolders':
      return conversation.composer.attach((await pickFolders(folder)).map(fileAttachment));
    case 'attachDropped':
      return attachDropped(request.uris, conversation, services);
    case 'saveFiles':
      return saveDocuments(unsavedFiles(folder));
    case 'composerAction':
    case 'checkoutAction':
      return runCommand(request.action, { conversationId });
    case 'showUsage':
      return runCommand('showUsage');
    case 'startRun':
      return runCommand('run.start', { conversationId, plan: request.plan });
    case 'runAction':
      return runCommand(`run.${request.action}`, { runId: request.runId, itemIds: request.itemIds });
    case 'chooseAccount':
      return runCommand('chooseAccount', request.accountId);
    case 'setupAction':
      // Pass the conversation's account, since the failed turn may not have run on the active one.
      if (request.action === 'renewSignIn' || request.action === 'editProvider')
        return runCommand(request.action, conversation.state.account?.id);
      return runCommand(request.action);
    case 'openTurnFile':
    case 'reviewTurn':
    case 'reviewConversation':
    case 'keepTurn':
    case 'undoTurn':
    case 'redoTurn':
    case 'restoreBefore':
    case 'revealFile':
    case 'copyPath':
      return performReviewRequest(request, conversation, services);
  }
}

async function openFile(
  { path, line, column = 1, endLine }: Extract<EditorRequest, { type: 'openFile' }>,
  folder: string,
  codexHome: string,
): Promise<void> {
  const uri = resolveFileLink(path, folder, codexHome);
  const { type } = await requireStat(uri);
  if (type & vscode.FileType.Directory) return vscode.commands.executeCommand('revealInExplorer', uri);

  const start = line === undefined ? undefined : new vscode.Position(line - 1, column - 1);
  const end = endLine === undefined ? start : new vscode.Position(endLine - 1, Number.MAX_SAFE_INTEGER);
  const selection = start && end && new vscode.Range(start, end);
  await vscode.commands.executeCommand('vscode.open', uri, { selection, viewColumn: columnForFiles() });
}

async function insertCode(text: string): Promise<void> {
  const target = currentEditor();
  if (!target) throw new Error('Open a file and place the cursor where the code should go.');
  const editor = await vscode.window.showTextDocument(target.document, target.viewColumn);
  const inserted = await editor.edit((edit) =>
    editor.selections.forEach((range) => edit.replace(range, text)),
  );
  if (!inserted) throw new Error(`The code could not be inserted into ${editor.document.fileName}.`);
}
