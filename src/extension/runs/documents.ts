import { existsSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import * as vscode from 'vscode';
import { runReport } from '../../services/gate/run-report';
import type { Run } from '../../shared/gate';
import { remark } from '../ui/dialogs';
import { showFile } from '../ui/opening';
import type { Runtime } from '../runtime/runtime';
import { shortName } from './run-list';

const SCHEME = 'wheelhouse-run';
const REPORT = 'report';

/** The run's name in a form that is safe in a tab's label, and in a file name on any platform. */
export function fileNameOf(run: Run): string {
  return (
    shortName(run, 40)
      .replace(/[^\p{L}\p{N}]+/gu, '-')
      .replace(/^-|-$/g, '') || 'run'
  );
}

/** Serves a run's report, and the whole text of a failure, a blocker or an output. Open ones stay current. */
export function registerDocuments(runtime: Runtime): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  /** The runs whose report was read since they last changed. */
  const reported = new Set<string>();
  async function provideTextDocumentContent({ query, fragment }: vscode.Uri): Promise<string> {
    const { runs } = runtime.services;
    const run = await runs.get(query);
    if (!run) return 'This run no longer exists.';
    if (fragment !== '') return stripVTControlCharacters(detailsOf(run, fragment));
    reported.add(run.id);
    return runReport(await runs.compare(run));
  }
  function refresh(runId: string): void {
    const open = vscode.workspace.textDocuments.filter(
      ({ uri }) => uri.scheme === SCHEME && uri.query === runId,
    );
    for (const { uri } of open) changed.fire(uri);
    // VS Code closes the document behind a preview after a few minutes, so the preview must be refreshed explicitly.
    if (reported.delete(runId) && !open.some(({ uri }) => uri.fragment === ''))
      void vscode.commands.executeCommand('markdown.preview.refresh');
  }
  return vscode.Disposable.from(
    changed,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent,
    }),
    runtime.whenLoaded(({ runs }) => runs.onChange(refresh)),
  );
}

export async function openReport(run: Run): Promise<void> {
  const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${fileNameOf(run)}-${REPORT}.md`, query: run.id });
  await vscode.commands.executeCommand('markdown.showPreview', uri);
}

export async function copyReport(run: Run): Promise<void> {
  await vscode.env.clipboard.writeText(runReport(run));
  remark('The report is on the clipboard, as Markdown.');
}

export function showDetails(run: Run, itemId: string): Promise<void> {
  const path = `/${fileNameOf(run)}-details.txt`;
  return showFile(vscode.Uri.from({ scheme: SCHEME, path, query: run.id, fragment: itemId }));
}

export async function showLog({ checks }: Run, checkId: string | undefined): Promise<void> {
  const log = checks.find(({ id }) => id === checkId)?.last?.logPath;
  if (log === undefined || !existsSync(log))
    throw new Error('This check has no log. Run the checks to get one.');
  await showFile(vscode.Uri.file(log));
}

function detailsOf({ failures, blockers, outputs }: Run, itemId: string): string {
  const isMeant = ({ id }: { readonly id: string }): boolean => id === itemId;
  const paragraphs = [
    ...failures.filter(isMeant).flatMap(({ summary, details }) => [summary, details]),
    ...blockers
      .filter(isMeant)
      .flatMap(({ reason, raisedBy, evidence, nextAction }) => [
        `Raised by the ${raisedBy}: ${reason}`,
        evidence && `Evidence: ${evidence}`,
        nextAction && `Next step: ${nextAction}`,
      ]),
    ...outputs.filter(isMeant).map(({ content }) => content),
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}
