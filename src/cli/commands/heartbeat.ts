import type { Command } from 'commander';
import type { Services } from '../../services/create-services';
import { HEARTBEAT, type Recurrence, type Schedule } from '../../shared/schedules';
import { jsonFlag, someText } from '../flags/common';
import { showSchedule, showSchedules } from '../output/schedule-text';
import { print, printJson, say } from '../output/terminal';
import type { Runtime } from '../runtime/runtime';
import { blameSandbox } from '../output/sandbox-note';
import { every } from '../flags/schedule';
import { serverChoice } from '../flags/server';

interface HeartbeatFlags {
  readonly thread?: string;
  readonly every?: Recurrence;
  readonly prompt?: string;
  readonly json?: boolean;
}

export function registerHeartbeat(schedule: Command, runtime: Runtime): void {
  const group = schedule.command('heartbeat').description('wake one thread at an interval');
  const command = (name: string, description: string): Command =>
    group
      .command(name)
      .description(description)
      .option('--thread <id>', 'default: CODEX_THREAD_ID, or else by the current folder', someText)
      .addOption(jsonFlag());

  command('on', 'start the thread’s heartbeat, or change it')
    .option('--every <interval>', 'such as 15m or 2h (5m for a new one)', every)
    .option('--prompt <text>', 'the message to send each time', someText)
    .action((flags: HeartbeatFlags, self: Command) => turnOn(runtime, flags, self).catch(blameSandbox));

  command('off', 'end it').action((flags: HeartbeatFlags) => turnOff(runtime, flags).catch(blameSandbox));

  command('status', 'say whether it is on').action((flags: HeartbeatFlags) =>
    showStatus(runtime, flags).catch(blameSandbox),
  );
}

async function turnOff(runtime: Runtime, flags: HeartbeatFlags): Promise<void> {
  const services = runtime.open();
  const found = await heartbeatsOf(services, threadOf(flags), runtime.folder);
  for (const { id } of found) services.schedules.remove(id);
  if (flags.json) printJson({ removed: found.map(({ id }) => id) });
  else print(found.length > 0 ? 'The heartbeat is off.' : 'No heartbeat was on.');
}

async function showStatus(runtime: Runtime, flags: HeartbeatFlags): Promise<void> {
  const found = await heartbeatsOf(runtime.open(), threadOf(flags), runtime.folder);
  showSchedules(found, flags.json, 'No heartbeat is on.');
}

async function turnOn(runtime: Runtime, flags: HeartbeatFlags, command: Command): Promise<void> {
  const services = runtime.open();
  const { schedules, servers } = services;
  const server = serverChoice(command);
  const { folder } = runtime;
  const { threadId, title } = await servers.choose({ server, folder, threadId: threadOf(flags) });
  const [old] = await heartbeatsOf(services, threadId, folder);
  const { id } = await schedules.save(
    {
      folder,
      name: old?.name ?? ([...title].slice(0, 60).join('').trim() || threadId),
      prompt: flags.prompt ?? old?.prompt ?? HEARTBEAT.prompt,
      when: flags.every ?? old?.when ?? HEARTBEAT.when,
      target: { kind: 'thread', server, threadId },
    },
    old?.id,
  );
  schedules.setPaused(id, false);
  showSchedule(await schedules.get(id), flags.json);
  if (!flags.json) say('It runs while an editor is open, or after “wheelhouse service install”.');
}

/** Codex sets CODEX_THREAD_ID for the commands that its agent runs. */
function threadOf({ thread }: HeartbeatFlags): string | undefined {
  return (thread ?? process.env.CODEX_THREAD_ID)?.trim() || undefined;
}

/** A heartbeat made in the editor targets a conversation id rather than a thread id, so both are matched. */
async function heartbeatsOf(
  { schedules, servers }: Services,
  threadId: string | undefined,
  folder: string,
): Promise<Schedule[]> {
  const all = await schedules.list();
  if (!threadId) return all.filter((each) => each.target.kind !== 'work' && each.folder === folder);
  const isOurs = (await servers.own.find({ server: 'managed', threadId, folder })).length > 0;
  const conversation = isOurs ? await servers.own.conversationOf(threadId) : undefined;
  return all.filter(({ target }) =>
    target.kind === 'thread'
      ? target.threadId === threadId
      : target.kind === 'conversation' && target.conversationId === conversation?.id,
  );
}
