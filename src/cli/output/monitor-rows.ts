// Monitors and their deliveries, as tab-separated rows and as JSON.
import { describeFailedDeliveries, describeRetrying } from '../../shared/monitor-text';
import type { DeliveryRecord, Monitor, MonitorFinding } from '../../shared/monitors';
import { snakeCase } from './json';
import { factPairs, type TabRow } from './tab-rows';

export function findingRow({ area, status, message, facts }: MonitorFinding): TabRow {
  return ['doctor', area, status, ...factPairs({ ...facts, message })];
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

export function monitorRow(monitor: Monitor): TabRow {
  const { name, state, backlog, owner, lastError, detail, retrying, failed } = monitor;
  const retries = retrying > 0 && describeRetrying(retrying);
  const note = [detail, retries, failed > 0 && describeFailedDeliveries(failed)].filter(Boolean).join(' ');
  return [name, state, backlog, owner, lastError?.message, ...(note ? [note] : [])];
}

export function monitorJson(monitor: Monitor): object {
  const { id, name, state, backlog, retrying, failed } = monitor;
  const { detail = null, owner = null, lastError = null } = monitor;
  const { folder, instruction, mode, source, target, variables = [] } = monitor;
  const summary = { id, name, state, detail, owner, backlog, retrying, failed, lastError };
  return snakeCased({ ...summary, folder, instruction, mode, source, target, variables });
}

export function deliveryJson(delivery: DeliveryRecord): object {
  const { id, at, events, title, removed = false, message = null } = delivery;
  const status = delivery.status ? snakeCase(delivery.status) : null;
  const { conversationId = null, runId = null, threadId = null, endpoint = null } = delivery;
  const destination = { conversationId, runId, threadId, endpoint };
  return snakeCased({ id, at, events, title, removed, status, message, ...destination });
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
