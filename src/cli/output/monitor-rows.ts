// Monitors as codex-monitor's tab-separated rows, and as JSON.
import type { MonitorDryRun, SqlitePosition } from '../../services/automation/monitors';
import { describeFailedDeliveries, describeRetrying } from '../../shared/monitor-text';
import type {
  DeliveryRecord,
  Monitor,
  MonitorConfig,
  MonitorEvent,
  MonitorFinding,
} from '../../shared/monitors';
import { snakeCase } from './json';
import type { TabRow } from './tab-rows';

type Facts = Readonly<Record<string, string | number | boolean | undefined>>;

export function factPairs(facts: Facts = {}): string[] {
  return Object.entries(facts).map(([key, value]) => `${key}=${value ?? '-'}`);
}

export function findingRow({ area, status, message, facts }: MonitorFinding): TabRow {
  return ['doctor', area, status, ...factPairs({ ...facts, message })];
}

/** `store` is the database that holds the cursor. */
export function dryRunRows(
  config: MonitorConfig,
  { findings, events }: MonitorDryRun,
  store: string,
): TabRow[] {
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
export function stateFacts(
  { source }: MonitorConfig,
  { facts: { key, cursor } = {} }: MonitorFinding,
): Facts {
  if (source.kind !== 'agmsg') return { key, last_seen: cursor };
  const { messages, imported = 0 } = JSON.parse(cursor ?? '{}') as SqlitePosition;
  return { key: `agmsg:${source.team}:${source.name}`, last_seen: Math.max(messages?.[0] ?? 0, imported) };
}

function eventFacts({ source }: MonitorConfig, { id, title, metadata = {} }: MonitorEvent): Facts {
  if (source.kind !== 'agmsg') return { source: source.kind, cursor: undefined, event_id: id, title };
  const { team, recipient, agmsg_id: cursor } = metadata;
  return { source: source.kind, cursor, event_id: `agmsg:${team}:${recipient}:${cursor}`, ...metadata };
}

export function deliveryRow(delivery: DeliveryRecord): TabRow {
  const { id, at, events, title, removed, status, message, threadId, conversationId, runId } = delivery;
  const facts = {
    at: new Date(at).toISOString(),
    events,
    thread: threadId,
    conversation: conversationId,
    run: runId,
    title,
    id,
    status: status && snakeCase(status),
    message,
  };
  const isDelivered = status === undefined || status === 'running' || status === 'handled';
  return [removed ? 'removed' : isDelivered ? 'delivered' : facts.status, ...factPairs(facts)];
}

export function monitorRow({
  name,
  state,
  backlog,
  owner,
  lastError,
  detail,
  retrying,
  failed,
}: Monitor): TabRow {
  const note = [
    detail,
    retrying > 0 && describeRetrying(retrying),
    failed > 0 && describeFailedDeliveries(failed),
  ]
    .filter(Boolean)
    .join(' ');
  return [name, state, backlog, owner, lastError?.message, ...(note ? [note] : [])];
}

export function monitorJson(monitor: Monitor): object {
  const {
    id,
    name,
    state,
    detail,
    owner,
    backlog,
    retrying,
    failed,
    lastError,
    folder,
    instruction,
    mode,
    source,
    target,
    variables = [],
  } = monitor;
  const summary = {
    id,
    name,
    state,
    detail: detail ?? null,
    owner: owner ?? null,
    backlog,
    retrying,
    failed,
    lastError: lastError ?? null,
  };
  return snakeCased({ ...summary, folder, instruction, mode, source, target, variables });
}

export function deliveryJson(delivery: DeliveryRecord): object {
  const { id, at, events, title, removed = false, message = null } = delivery;
  const status = delivery.status ? snakeCase(delivery.status) : null;
  const { conversationId = null, runId = null, threadId = null, endpoint = null } = delivery;
  return snakeCased({
    id,
    at,
    events,
    title,
    removed,
    status,
    message,
    conversationId,
    runId,
    threadId,
    endpoint,
  });
}

/** Also converts every `at` key, at any depth, to an ISO time. */
function snakeCased(value: object): object {
  const convert = ([key, part]: [string, unknown]): [string, unknown] => {
    if (key === 'at') return [key, new Date(part as number).toISOString()];
    const isNested = typeof part === 'object' && part !== null && !Array.isArray(part);
    return [snakeCase(key), isNested ? snakeCased(part) : part];
  };
  return Object.fromEntries(Object.entries(value).map(convert));
}
