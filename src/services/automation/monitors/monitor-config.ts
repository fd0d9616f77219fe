import { createHash } from 'node:crypto';
import { isAbsolute } from 'node:path';
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { ACCESS_MODES, isAccess } from '../../../shared/conversation';
import { formatNumber } from '../../../shared/format';
import { sourceSettings } from '../../../shared/monitor-sources';
import { DELIVERY_MODES, type MonitorConfig } from '../../../shared/monitors';
import type { SourceSetting } from '../../../shared/source-settings';
import { InputError } from '../../platform/input-error';
import type { JobSettings } from '../jobs';
import type { MonitorRecord } from './monitor-store';
import { isSpooled, sourceIdentity } from './sources/create-source';

const MAX_NAME_CHARS = 200;
const MAX_INSTRUCTION_CHARS = 10_000;
const MAX_CONCURRENT = 20;

// These messages are built lazily: the first number a process formats loads locale data, which slows start-up.
const textUpTo = (limit: number): z.ZodString =>
  z.string().max(limit, { error: () => `is longer than ${formatNumber(limit)} characters` });
const nonBlankText = z.string().regex(/\S/, 'is empty');
const path = z.string().refine(isAbsolute, 'must be an absolute path');

function wholeNumber(from: number, to: number): z.ZodInt {
  const fault = { error: () => `must be a whole number from ${formatNumber(from)} to ${formatNumber(to)}` };
  return z.int(fault).min(from, fault).max(to, fault);
}

/** Checks only what the types cannot. Each source validates the rest of its own configuration. */
const CONFIG_LIMITS = z.object({
  name: textUpTo(MAX_NAME_CHARS).pipe(nonBlankText),
  folder: path,
  instruction: textUpTo(MAX_INSTRUCTION_CHARS),
  mode: z.enum(DELIVERY_MODES, 'must be auto, start or steer'),
  variables: z
    .array(z.string().regex(/^[^=\s]+$/, 'must be the name of a variable, without its value'))
    .optional(),
  // Depends on the kind. It is listed here so that faults are reported in this order.
  source: z.unknown(),
  target: z.object({
    work: z
      .object({
        access: z.custom(isAccess, `must be one of ${ACCESS_MODES.join(', ')} or profile:NAME`),
        profile: path.optional(),
      })
      .optional(),
    maxConcurrent: wholeNumber(1, MAX_CONCURRENT).optional(),
    dailyTokens: wholeNumber(1, 1e12).optional(),
  }),
});

function settingLimits(setting: SourceSetting): z.ZodType {
  if (setting.type === 'number') return wholeNumber(1, setting.max);
  if (setting.type === 'command') return z.array(z.string()).min(1, 'is empty');
  return 'missing' in setting ? nonBlankText : z.unknown();
}

export function checkMonitorConfig(config: MonitorConfig): void {
  const limits = sourceSettings(config.source.kind).map(([key, each]) => [key, settingLimits(each)] as const);
  const source = z.object(Object.fromEntries(limits)).partial();
  const issue = CONFIG_LIMITS.extend({ source }).safeParse(config).error?.issues[0];
  if (issue) throw new InputError(`The monitor’s ${toDotPath(issue.path)} ${issue.message}.`);
  if (config.target.kind === 'work' && config.instruction.trim() === '')
    throw new InputError('A monitor that starts work needs an instruction, which says what the work is.');
}

export function checkUnique({ name, source }: MonitorConfig, other: MonitorConfig): void {
  if (name.toLowerCase() === other.name.toLowerCase())
    throw new InputError(`There is a monitor named “${name}” already.`);
  if (source.kind === 'webhook' && other.source.kind === 'webhook' && source.port === other.source.port)
    throw new InputError(`The monitor “${other.name}” has port ${source.port} already. Choose another.`);
}

/** Identifies a source. A cursor stays valid while this key is unchanged. */
export function sourceKey({ source, folder }: MonitorConfig): string {
  return isSpooled(source) ? source.kind : JSON.stringify([source.kind, ...sourceIdentity(source, folder)]);
}

/** Identifies a target. When this key changes, the in-flight batch is dropped, or it would go to the old thread. */
export function targetKey({ target, folder }: MonitorConfig): string {
  if (target.kind === 'thread') return `thread ${target.threadId ?? folder}`;
  return target.kind === 'conversation' ? target.conversationId : target.kind;
}

export function monitorJobSettings({ target, folder, variables }: MonitorConfig): JobSettings | undefined {
  return target.kind === 'work' ? { folder, config: target.work, variables } : undefined;
}

/** The id is derived from the source, so that a second watcher of the same source becomes a standby. */
export function watchId(config: MonitorConfig, home: string): string {
  const { source, folder } = config;
  // Watches are stored under this id, so its parts keep their places.
  const port = source.kind === 'webhook' && source.port;
  const feed = !port && isSpooled(source) && sourceIdentity(source, folder);
  const identity = JSON.stringify([home, sourceKey(config), feed, port]);
  return `watch-${createHash('sha256').update(identity).digest('hex').slice(0, 16)}`;
}

/** Keeps the cursor if the source is unchanged, and the in-flight batch if the target is unchanged too. */
export function applyMonitorConfig(record: MonitorRecord, config: MonitorConfig): MonitorRecord {
  const sameSource = sourceKey(record.config) === sourceKey(config);
  if (sameSource && targetKey(record.config) === targetKey(config)) return { ...record, config };
  const { id, saved, paused, revision } = record;
  const cursor = sameSource ? record.cursor : undefined;
  const status = { backlog: 0 };
  return { id, saved, paused, config, cursor, shipment: undefined, revision: revision + 1, status };
}
