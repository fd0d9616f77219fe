import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Services } from '../../../services/create-services';
import { count } from '../../../shared/format';
import {
  countDeliveries,
  DELIVERY_WORDS,
  describeSource,
  describeState,
  shortMoment,
  SOURCE_ICONS,
  troubleOf,
  webhookAddress,
} from '../../../shared/monitor-text';
import { hasFailed, type DeliveryRecord, type DeliveryStatus, type Monitor } from '../../../shared/monitors';
import { formatMoment } from '../../../shared/recurrence-text';
import { workspaceFolders } from '../../ui/current-editor';
import { icon, toneIcon } from '../../ui/icons';
import { treeNode, type Row, type TreeNode } from '../../ui/row-tree';
import { describeTarget } from './target-questions';

export const MONITORS_VIEW = 'wheelhouse.monitors';

/** The argument that a tree row passes to its commands. The palette passes none. */
export interface MonitorTarget {
  readonly monitorId?: string;
  readonly delivery?: Partial<Pick<DeliveryRecord, 'id' | 'conversationId' | 'runId'>>;
}

type Node = TreeNode<MonitorTarget>;
type Line = Row<MonitorTarget> & Pick<MonitorTarget, 'delivery'>;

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
  const isAway = ({ folder }: Monitor): boolean => !folders.includes(folder);
  return monitors
    .toSorted((a, b) => Number(isAway(a)) - Number(isAway(b)) || a.name.localeCompare(b.name))
    .map((monitor) => {
      const { id, name, folder, state, paused, source } = monitor;
      return treeNode<MonitorTarget>(
        { monitorId: id },
        {
          id,
          title: name,
          description: [describeState(monitor), isAway(monitor) && basename(folder)]
            .filter(Boolean)
            .join(' · '),
          detail: `${folder}\n${monitor.instruction}`,
          icon: state === 'watching' && monitor.failed > 0 ? DELIVERY_ICONS.needsPerson : STATE_ICONS[state],
          context: `monitor ${paused ? 'paused' : 'enabled'} ${source.kind}`,
          isExpanded: !isAway(monitor),
          children: () => nodesOf(id, linesOf(monitor, services)),
        },
      );
    });
}

function nodesOf(monitorId: string, lines: readonly Line[]): Node[] {
  return lines.map(({ delivery, ...row }) =>
    treeNode<MonitorTarget>({ monitorId, delivery }, { ...row, id: `${monitorId}/${row.id}` }),
  );
}

function linesOf(monitor: Monitor, services: Services): Line[] {
  const { id, target } = monitor;
  const log = services.monitors.deliveries(id);
  const delivery = target.kind === 'conversation' ? { conversationId: target.conversationId } : undefined;
  return [
    ...troubles(monitor),
    ...failedLines(id, log.filter(hasFailed)),
    sourceLine(monitor),
    {
      id: 'target',
      title: describeTarget(target, services),
      icon: icon('arrow-right'),
      delivery,
      opens: delivery && 'monitor.open',
    },
    ...ownerLines(monitor),
    {
      id: 'log',
      title: 'Deliveries',
      description: log[0] ? `last ${shortMoment(log[0].at)}` : 'none yet',
      icon: icon('history'),
      children: log.length > 0 ? () => nodesOf(id, log.map(deliveryLine)) : undefined,
    },
  ];
}

function failedLines(monitorId: string, failed: readonly DeliveryRecord[]): Line[] {
  if (failed.length === 0) return [];
  const lines = failed.map((delivery) => ({ ...deliveryLine(delivery), id: `failed/${delivery.id}` }));
  return [
    {
      id: 'failed',
      title: 'Not handled',
      description: countDeliveries(failed.length),
      icon: DELIVERY_ICONS.needsPerson,
      context: 'deliveries failed',
      isExpanded: true,
      children: () => nodesOf(monitorId, lines),
    },
  ];
}

function troubles({ state, detail, lastError, waitsForModel }: Monitor): Line[] {
  const opens = 'monitor.doctor';
  const context = waitsForModel ? 'deliveries waiting' : undefined;
  const lines: Line[] = detail ? [{ id: 'detail', title: detail, icon: icon('info'), context, opens }] : [];
  if (!lastError) return lines;
  const { message, at } = lastError;
  const error =
    state === 'failing'
      ? { title: message, description: shortMoment(at), icon: toneIcon('bad') }
      : { title: 'Last error', description: `${shortMoment(at)} · ${message}`, icon: icon('warning') };
  return [...lines, { id: 'error', opens, ...error }];
}

function sourceLine({ source }: Monitor): Line {
  const line = { id: 'source', title: describeSource(source), icon: icon(SOURCE_ICONS[source.kind]) };
  if (source.kind === 'agmsg')
    return {
      ...line,
      title: `Mail for ${source.name}`,
      description: `team ${source.team}`,
      detail: source.database,
    };
  if (source.kind === 'webhook')
    return { ...line, title: webhookAddress(source.port), context: 'source webhook' };
  const filter = 'filter' in source && source.filter ? `matching ${source.filter}` : undefined;
  return { ...line, description: filter, detail: source.kind === 'file' ? source.path : undefined };
}

function ownerLines({ owner, ownedHere }: Monitor): Line[] {
  if (!owner) return [];
  const line = { id: 'owner', icon: icon('window') };
  return [
    ownedHere
      ? { ...line, title: 'Runs in this window' }
      : { ...line, title: `Runs in “${owner}”`, description: 'this window stands by' },
  ];
}

function deliveryLine(delivery: DeliveryRecord): Line {
  const { id, at, events, title, removed, status, message, conversationId, runId, threadId, endpoint } =
    delivery;
  return {
    id,
    title,
    description: [
      removed ? 'removed from the queue' : status && DELIVERY_WORDS[status],
      events > 1 && count(events, 'event'),
      shortMoment(at),
    ]
      .filter(Boolean)
      .join(' · '),
    detail: [message, formatMoment(at), endpoint && `Thread ${threadId} on ${endpoint}`]
      .filter(Boolean)
      .join('\n'),
    icon: status ? DELIVERY_ICONS[status] : icon(removed ? 'circle-slash' : 'arrow-right'),
    context: hasFailed(delivery) || status === 'waiting' ? 'deliveries failed' : undefined,
    delivery: { id, conversationId, runId },
    opens: conversationId || runId ? 'monitor.open' : undefined,
  };
}

export function troubleBadge(monitors: readonly Monitor[]): vscode.ViewBadge | undefined {
  const value = monitors.filter((monitor) => monitor.failed > 0 || troubleOf(monitor)).length;
  const tooltip = value === 1 ? 'A monitor needs attention' : `${value} monitors need attention`;
  return value > 0 ? { value, tooltip } : undefined;
}
