import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Services } from '../../../services/create-services';
import { count } from '../../../shared/format';
import { describeSource, SOURCES } from '../../../shared/monitor-sources';
import {
  countDeliveries,
  describeMonitorState,
  formatShortTime,
  hadNothingToDo,
  monitorProblem,
  webhookAddress,
  workStatusLabel,
} from '../../../shared/monitor-text';
import { hasFailed, type DeliveryRecord, type DeliveryStatus, type Monitor } from '../../../shared/monitors';
import { formatDateTime } from '../../../shared/recurrence-text';
import { workspaceFolders } from '../../ui/current-editor';
import { icon, toneIcon } from '../../ui/icons';
import { joinFacts, rowNode, type RowNode, type TreeRow } from '../../ui/row-tree';
import { describeMonitorTarget } from './target-questions';

export const MONITORS_VIEW = 'wheelhouse.monitors';

/** The argument that a tree row passes to its commands. The palette passes none. */
export interface MonitorArgs {
  readonly monitorId?: string;
  readonly delivery?: Partial<Pick<DeliveryRecord, 'id' | 'conversationId' | 'runId'>>;
}

type Node = RowNode<MonitorArgs>;
type DetailRow = TreeRow<MonitorArgs> & Pick<MonitorArgs, 'delivery'>;

const STATE_ICONS: Readonly<Record<Monitor['state'], vscode.ThemeIcon>> = {
  watching: icon('pulse', 'testing.iconPassed'),
  waiting: icon('clockface', 'editorWarning.foreground'),
  failing: toneIcon('bad'),
  paused: icon('debug-pause'),
  unattended: toneIcon('skipped'),
};

const DELIVERY_ICONS: Readonly<Record<DeliveryStatus, vscode.ThemeIcon>> = {
  running: icon('sync'),
  waiting: STATE_ICONS.waiting,
  queued: icon('clockface'),
  handled: icon('check'),
  failed: toneIcon('bad'),
  stopped: icon('debug-stop', 'editorWarning.foreground'),
  needsPerson: icon('warning', 'editorWarning.foreground'),
  dismissed: icon('circle-slash'),
};

/** Lists all monitors, since any window may run any of them. Those of this window's folders come first. */
export function monitorNodes(monitors: readonly Monitor[], services: Services): Node[] {
  const folders = workspaceFolders();
  const isElsewhere = ({ folder }: Monitor): boolean => !folders.includes(folder);
  return monitors
    .toSorted((a, b) => Number(isElsewhere(a)) - Number(isElsewhere(b)) || a.name.localeCompare(b.name))
    .map((monitor) => {
      const { id, name, folder, state, paused, source } = monitor;
      const args: MonitorArgs = { monitorId: id };
      return rowNode(args, {
        id,
        title: name,
        description: joinFacts(describeMonitorState(monitor), isElsewhere(monitor) && basename(folder)),
        detail: `${folder}\n${monitor.instruction}`,
        icon: state === 'watching' && monitor.failed > 0 ? DELIVERY_ICONS.needsPerson : STATE_ICONS[state],
        context: `monitor ${paused ? 'paused' : 'enabled'} ${source.kind}`,
        isExpanded: !isElsewhere(monitor),
        children: () => toNodes(id, detailRows(monitor, services)),
      });
    });
}

function toNodes(monitorId: string, rows: readonly DetailRow[]): Node[] {
  return rows.map(({ delivery, ...row }) =>
    rowNode<MonitorArgs>({ monitorId, delivery }, { ...row, id: `${monitorId}/${row.id}` }),
  );
}

function detailRows(monitor: Monitor, services: Services): DetailRow[] {
  const { id, target } = monitor;
  const log = services.monitors.deliveries(id);
  const delivery = target.kind === 'conversation' ? { conversationId: target.conversationId } : undefined;
  return [
    ...problemRows(monitor),
    ...failedRows(id, log.filter(hasFailed)),
    sourceRow(monitor),
    {
      id: 'target',
      title: describeMonitorTarget(target, services),
      icon: icon('arrow-right'),
      delivery,
      opens: delivery && 'monitor.open',
    },
    ...ownerRows(monitor),
    {
      id: 'log',
      title: 'Deliveries',
      description: log[0] ? `last ${formatShortTime(log[0].at)}` : 'none yet',
      icon: icon('history'),
      children: log.length > 0 ? () => toNodes(id, log.map(deliveryRow)) : undefined,
    },
  ];
}

function failedRows(monitorId: string, failed: readonly DeliveryRecord[]): DetailRow[] {
  if (failed.length === 0) return [];
  const rows = failed.map((delivery) => ({ ...deliveryRow(delivery), id: `failed/${delivery.id}` }));
  return [
    {
      id: 'failed',
      title: 'Not handled',
      description: countDeliveries(failed.length),
      icon: DELIVERY_ICONS.needsPerson,
      context: 'deliveries failed',
      isExpanded: true,
      children: () => toNodes(monitorId, rows),
    },
  ];
}

function problemRows({ state, detail, lastError, waitsForModel }: Monitor): DetailRow[] {
  const opens = 'monitor.doctor';
  const context = waitsForModel ? 'deliveries waiting' : undefined;
  const rows: DetailRow[] = detail
    ? [{ id: 'detail', title: detail, icon: icon('info'), context, opens }]
    : [];
  if (!lastError) return rows;
  const { message, at } = lastError;
  const error =
    state === 'failing'
      ? { title: message, description: formatShortTime(at), icon: toneIcon('bad') }
      : { title: 'Last error', description: `${formatShortTime(at)} · ${message}`, icon: icon('warning') };
  return [...rows, { id: 'error', opens, ...error }];
}

function sourceRow({ source }: Monitor): DetailRow {
  const row = { id: 'source', title: describeSource(source), icon: icon(SOURCES[source.kind].icon) };
  if (source.kind === 'agmsg') {
    const { name, team, database } = source;
    return { ...row, title: `Mail for ${name}`, description: `team ${team}`, detail: database };
  }
  if (source.kind === 'webhook')
    return { ...row, title: webhookAddress(source.port), context: 'source webhook' };
  const filter = 'filter' in source && source.filter ? `matching ${source.filter}` : undefined;
  return { ...row, description: filter, detail: source.kind === 'file' ? source.path : undefined };
}

function ownerRows({ owner, ownedHere }: Monitor): DetailRow[] {
  if (!owner) return [];
  const row = { id: 'owner', icon: icon('window') };
  if (ownedHere) return [{ ...row, title: 'Runs in this window' }];
  return [{ ...row, title: `Runs in “${owner}”`, description: 'this window stands by' }];
}

function deliveryRow(delivery: DeliveryRecord): DetailRow {
  const { id, at, events, title, removed, status, message, conversationId, runId } = delivery;
  const outcome = removed ? 'removed from the queue' : workStatusLabel(delivery);
  const thread = delivery.endpoint && `Thread ${delivery.threadId} on ${delivery.endpoint}`;
  return {
    id,
    title,
    description: joinFacts(outcome, events > 1 && count(events, 'event'), formatShortTime(at)),
    detail: [message, formatDateTime(at), thread].filter(Boolean).join('\n'),
    icon: deliveryIcon(delivery),
    context: hasFailed(delivery) || status === 'waiting' ? 'deliveries failed' : undefined,
    delivery: { id, conversationId, runId },
    opens: conversationId || runId ? 'monitor.open' : undefined,
  };
}

function deliveryIcon(delivery: DeliveryRecord): vscode.ThemeIcon {
  const { status, removed } = delivery;
  if (hadNothingToDo(delivery)) return toneIcon('skipped');
  return status ? DELIVERY_ICONS[status] : icon(removed ? 'circle-slash' : 'arrow-right');
}

export function attentionBadge(monitors: readonly Monitor[]): vscode.ViewBadge | undefined {
  const value = monitors.filter((monitor) => monitor.failed > 0 || monitorProblem(monitor)).length;
  const tooltip = value === 1 ? 'A monitor needs attention' : `${value} monitors need attention`;
  return value > 0 ? { value, tooltip } : undefined;
}
