// A dry run and a cursor in codex-monitor's format, which scripts written for it parse.
import type { MonitorDryRun, SqlitePosition } from '../../services/automation/monitors';
import type { MonitorConfig, MonitorEvent, MonitorFinding } from '../../shared/monitors';
import { factPairs, type RowFacts, type TabRow } from './tab-rows';

/** `store` is the database that holds the cursor. */
export function dryRunRows(config: MonitorConfig, dryRun: MonitorDryRun, store: string): TabRow[] {
  const { findings, events } = dryRun;
  const findOk = (...areas: string[]): MonitorFinding | undefined =>
    findings.find(({ area, status }) => areas.includes(area) && status === 'ok');
  const [target, state] = [findOk('thread', 'target'), findOk('state')];
  const { endpoint, thread, source } = target?.facts ?? {};
  const deliveries = events.map((event) => ['delivery', ...factPairs(eventFacts(config, event))]);
  const rows: TabRow[] = [
    ...(target ? [['target', ...factPairs({ endpoint, thread, mode: config.mode, source })]] : []),
    ...(state ? [['state', ...factPairs({ ...stateFacts(config, state), path: store })]] : []),
    ...(state && events.length === 0 ? [['delivery', 'none']] : deliveries),
    ['note', [state?.message, 'Nothing was sent, and the cursor has not moved.'].filter(Boolean).join(' ')],
  ];
  return rows.map((row) => ['dry-run', ...row]);
}

/** For agmsg, uses codex-monitor's format: its state key, and a message number as `last_seen`. */
export function stateFacts({ source }: MonitorConfig, { facts = {} }: MonitorFinding): RowFacts {
  const { key, cursor } = facts;
  if (source.kind !== 'agmsg') return { key, last_seen: cursor };
  const { messages, imported = 0 } = JSON.parse(cursor ?? '{}') as SqlitePosition;
  return { key: `agmsg:${source.team}:${source.name}`, last_seen: Math.max(messages?.[0] ?? 0, imported) };
}

function eventFacts({ source }: MonitorConfig, { id, title, metadata = {} }: MonitorEvent): RowFacts {
  if (source.kind !== 'agmsg') return { source: source.kind, cursor: undefined, event_id: id, title };
  const { team, recipient, agmsg_id: cursor } = metadata;
  return { source: source.kind, cursor, event_id: `agmsg:${team}:${recipient}:${cursor}`, ...metadata };
}
