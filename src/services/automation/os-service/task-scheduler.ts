import { join } from 'node:path';
import { InputError } from '../../platform/input-error';
import { quoteForBatch } from '../../platform/process/quoting';
import { escapeXml, type RunSystemTool, type ServiceManager, type ServiceSpec } from './service-manager';

/** A task has neither an environment nor a log, so it runs a batch file that gives it both. */
export function taskScheduler(folder: string, user: string, run: RunSystemTool): ServiceManager {
  const filePaths = (id: string): [string, string] => [join(folder, `${id}.xml`), join(folder, `${id}.cmd`)];
  const end = (id: string): Promise<unknown> => run('schtasks', ['/End', '/TN', id]).catch(() => undefined);
  return {
    name: 'the Task Scheduler',
    filePaths,
    render(spec) {
      const [task, script] = filePaths(spec.id);
      return [
        { path: task, text: renderTask(spec, script, user), encoding: 'utf16le' },
        { path: script, text: renderScript(spec) },
      ];
    },
    async load(id) {
      await end(id);
      await run('schtasks', ['/Create', '/F', '/TN', id, '/XML', filePaths(id)[0]]);
      await run('schtasks', ['/Run', '/TN', id]);
    },
    async unload(id) {
      await end(id);
      await run('schtasks', ['/Delete', '/F', '/TN', id]);
    },
    async getState(id) {
      const row = await run('schtasks', ['/Query', '/TN', id, '/FO', 'CSV', '/NH']);
      return /"([^"]*)"\s*$/.exec(row)?.[1]?.toLowerCase() ?? 'registered';
    },
  };
}

/** The repeating trigger restarts the task after it has ended, and is ignored while the task runs. */
function renderTask({ description }: ServiceSpec, script: string, user: string): string {
  if (script.includes('%'))
    throw new InputError(
      `The Task Scheduler would take the % in ${script} for a variable. Set WHEELHOUSE_HOME to a folder without one.`,
    );
  return `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>${escapeXml(description)}</Description></RegistrationInfo>
  <Triggers>
    <LogonTrigger><UserId>${escapeXml(user)}</UserId></LogonTrigger>
    <TimeTrigger>
      <Repetition><Interval>PT1M</Interval></Repetition>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal><UserId>${escapeXml(user)}</UserId><LogonType>InteractiveToken</LogonType></Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
  </Settings>
  <Actions>
    <Exec>
      <Command>conhost.exe</Command>
      <Arguments>--headless cmd.exe /d /v:off /c call "${escapeXml(script)}"</Arguments>
    </Exec>
  </Actions>
</Task>
`;
}

function renderScript({ command, env, folder, log }: ServiceSpec): string {
  const quoted = (text: string): string => {
    if (text.includes('"')) throw new InputError(`A batch file cannot hold the quotation mark in ${text}.`);
    return quoteForBatch(text);
  };
  return [
    '@echo off',
    'chcp 65001 >nul',
    ...Object.entries(env).map(([name, value]) => `set ${quoted(`${name}=${value}`)}`),
    `cd /d ${quoted(folder)}`,
    `${command.map(quoted).join(' ')} >>${quoted(log)} 2>&1`,
    '',
  ].join('\r\n');
}
