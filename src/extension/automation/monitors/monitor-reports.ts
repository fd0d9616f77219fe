// Shows doctor and dry-run reports as read-only plain text, so that an event's text cannot become a link.
import * as vscode from 'vscode';
import type { Monitors } from '../../../services/automation/monitors';
import { describeMonitorState } from '../../../shared/monitor-text';
import type { Monitor, MonitorEvent, MonitorFinding } from '../../../shared/monitors';
import type { EditorRuntime } from '../../runtime/editor-runtime';
import { showFile } from '../../ui/open';

const SCHEME = 'wheelhouse-monitor';
const MARKS: Readonly<Record<MonitorFinding['status'], string>> = {
  ok: 'OK     ',
  warn: 'WARNING',
  error: 'ERROR  ',
};

const REPORTS = {
  async doctor(monitors: Monitors, monitor: Monitor): Promise<string[]> {
    const findings = await monitors.diagnose(monitor, monitor.id);
    return [`${monitor.name}: ${describeMonitorState(monitor)}`, findings.map(findingLine).join('\n')];
  },
  async 'dry run'(monitors: Monitors, monitor: Monitor): Promise<string[]> {
    const { findings, events } = await monitors.dryRun(monitor, monitor.id);
    return [
      `${monitor.name}: a dry run. Nothing was sent.`,
      findings.map(findingLine).join('\n'),
      `Instruction: ${monitor.instruction}`,
      ...events.map(eventText),
    ];
  },
};

type Report = keyof typeof REPORTS;

export class MonitorReports {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    onDidChange: this.changed.event,
    provideTextDocumentContent: ({ query, fragment }) => this.render(query, fragment as Report),
  });

  constructor(private readonly runtime: EditorRuntime) {}

  async show({ id, name }: Monitor, report: Report): Promise<void> {
    const path = `/${name.replace(/[\\/]/g, ' ')} (${report}).txt`;
    const uri = vscode.Uri.from({ scheme: SCHEME, path, query: id, fragment: report });
    this.changed.fire(uri);
    await showFile(uri);
  }

  dispose(): void {
    this.provider.dispose();
    this.changed.dispose();
  }

  private async render(monitorId: string, report: Report): Promise<string> {
    const { monitors } = this.runtime.services;
    const monitor = (await monitors.list()).find(({ id }) => id === monitorId);
    if (!monitor) return 'This monitor no longer exists.';
    return `${(await REPORTS[report](monitors, monitor)).join('\n\n')}\n`;
  }
}

function findingLine({ status, message }: MonitorFinding): string {
  return `${MARKS[status]}  ${message.replaceAll('\n', `\n${' '.repeat(MARKS.ok.length + 2)}`)}`;
}

function eventText({ at, title, body }: MonitorEvent): string {
  return `${new Date(at).toLocaleString()}  ${title.replace(/\s+/g, ' ')}\n${body.replace(/^/gm, '  | ')}`;
}
