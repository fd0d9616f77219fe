import * as vscode from 'vscode';
import type { Attachment } from '../../shared/attachments';
import { fileAttachment, problemAttachment, selectionAttachment } from '../chat/attachments/attachments';
import type { ChatViews } from '../chat/chat-views';
import { registerCommands } from '../ui/commands';
import { currentEditor, currentFile } from '../ui/current-editor';
import { escapeIcons } from '../ui/escape';
import type { EditorLog } from '../ui/log';

const MAX_LISTED_PROBLEMS = 1000;
const PROBLEM_ICONS = ['error', 'warning', 'info', 'info'];

/** Adds a selection, a file or a problem to the draft, by command, menu and code action. */
export function registerEditorContext(chats: ChatViews, log: EditorLog): vscode.Disposable {
  async function add(attachments: readonly Attachment[]): Promise<void> {
    if (attachments.length === 0) return;
    const conversation = chats.current;
    conversation.composer.attach(attachments);
    await chats.reveal(conversation);
  }

  const commands = {
    addSelection: () => add(selections()),
    /** The Explorer passes the clicked file and all selected ones; a tab's menu passes its file. */
    addFile(clicked?: unknown, selected?: unknown) {
      const uris = [selected, clicked].flat().filter((uri) => uri instanceof vscode.Uri);
      return add((uris.length > 0 ? uris : [requireOpen(currentFile())]).map(fileAttachment));
    },
    async addProblem(uri?: vscode.Uri, problem?: vscode.Diagnostic) {
      return add(uri && problem ? [problemAttachment(uri, problem)] : await pickProblems());
    },
  };

  return vscode.Disposable.from(
    registerCommands(commands, log),
    vscode.languages.registerCodeActionsProvider(
      [{ scheme: 'file' }, { scheme: 'untitled' }],
      { provideCodeActions },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
  );
}

function provideCodeActions(
  document: vscode.TextDocument,
  range: vscode.Range,
  { diagnostics, triggerKind }: vscode.CodeActionContext,
): vscode.CodeAction[] {
  const action = (title: string, command: string, ...args: unknown[]): vscode.CodeAction => ({
    title,
    kind: vscode.CodeActionKind.QuickFix,
    command: { title, command, arguments: args },
  });
  const actions = diagnostics.map((problem) => {
    const subject = diagnostics.length > 1 ? `“${problem.message.split('\n')[0]}”` : 'Problem';
    return action(`Add ${subject} to Wheelhouse Chat`, 'wheelhouse.addProblem', document.uri, problem);
  });
  // Only when invoked, or every selection would show a light bulb. The Problems view passes a plain range.
  const isSelection = range instanceof vscode.Selection && !range.isEmpty;
  if (isSelection && triggerKind === vscode.CodeActionTriggerKind.Invoke) {
    actions.push(action('Add Selection to Wheelhouse Chat', 'wheelhouse.addSelection'));
  }
  return actions;
}

/** An empty selection stands for the cursor's line. */
function selections(): Attachment[] {
  const { document, selections } = requireOpen(currentEditor());
  return selections.map((selection) =>
    selectionAttachment(document, selection.isEmpty ? document.lineAt(selection.active).range : selection),
  );
}

async function pickProblems(): Promise<Attachment[]> {
  const problems = vscode.languages
    .getDiagnostics()
    .flatMap(([uri, diagnostics]) => diagnostics.map((problem) => ({ uri, problem })))
    .sort((a, b) => a.problem.severity - b.problem.severity);
  if (problems.length === 0) throw new Error('The Problems view is empty.');
  const choices = problems.slice(0, MAX_LISTED_PROBLEMS).map(({ uri, problem }) => ({
    label: `$(${PROBLEM_ICONS[problem.severity]}) ${escapeIcons(problem.message)}`,
    description: escapeIcons(`${vscode.workspace.asRelativePath(uri)}:${problem.range.start.line + 1}`),
    attachment: problemAttachment(uri, problem),
  }));
  if (choices.length === 1) return choices.map(({ attachment }) => attachment);
  const placeHolder = 'Add problems to the chat';
  const options = { placeHolder, canPickMany: true, matchOnDescription: true } as const;
  return ((await vscode.window.showQuickPick(choices, options)) ?? []).map(({ attachment }) => attachment);
}

function requireOpen<T>(file: T | undefined): T {
  if (!file) throw new Error('Open a file first.');
  return file;
}
