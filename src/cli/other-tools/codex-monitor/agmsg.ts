import type { Command } from 'commander';
import { readProcessList } from '../../../services/external-servers';
import { splitWords } from '../../../services/platform/process/quoting';
import type { MonitorConfig, MonitorFinding } from '../../../shared/monitors';
import { asWatchCommand } from '../../commands/monitor-watch';
import { addMonitorFlags, readMonitor } from '../../flags/monitor-flags';
import { stateFacts } from '../../output/codex-monitor-rows';
import { findingRow } from '../../output/monitor-rows';
import { factPairs, printRows, type TabRow } from '../../output/tab-rows';
import type { CliRuntime } from '../../runtime/cli-runtime';
import { addLaunchAgentCommands, serviceFindings, type AgmsgMember } from './agmsg-launch-agent';

/** Matches other programs that deliver agmsg mail to an agent. Our own processes are detected by their leases. */
const OTHER_CONSUMERS = /(?:^|[\s\\/])(?:(?:cdxm|codex-monitor)(?:\.exe)?\s.*\bwatch\b|codex-bridge\b)/i;

export function addAgmsgCommands(program: Command, runtime: CliRuntime): void {
  const group = program.command('agmsg').description('deliver agmsg mail to a thread');
  asWatchCommand(group.command('watch').description('the same as: monitor watch agmsg'), 'agmsg', runtime);
  const doctor = group
    .command('doctor')
    .description('check the store, the thread and who else reads the mail');
  addMonitorFlags(doctor, 'agmsg').action(() => diagnose(runtime, doctor));
  addLaunchAgentCommands(group, runtime);
}

/** As in codex-monitor, the findings do not change the exit code. */
async function diagnose(runtime: CliRuntime, command: Command): Promise<void> {
  const { monitors, externalServers: servers } = runtime.open();
  const config = await readMonitor(runtime, command, 'agmsg');
  const { team, name } = command.opts<AgmsgMember>();
  const [candidates, findings, agents, processes] = await Promise.all([
    servers.discover(),
    monitors.diagnose(config),
    serviceFindings(runtime, { team, name }),
    readProcessList(process.env),
  ]);
  const targets = candidates.map(({ source, endpoint }) => factPairs({ source, endpoint }));
  const rows: TabRow[] = [
    ['doctor', 'input', 'ok', ...factPairs({ team, name, cwd: config.folder, mode: config.mode })],
    ...targets.map((facts) => ['doctor', 'target', 'candidate', ...facts]),
    ...findings.map((finding) => doctorRow(finding, config, runtime.data.database)),
    ...[...agents, ...otherConsumers(processes, team, name)].map(findingRow),
    ['doctor', 'note', 'ok', 'message=Nothing was sent or changed.'],
  ];
  printRows(rows);
}

function doctorRow(finding: MonitorFinding, config: MonitorConfig, path: string): TabRow {
  if (finding.facts?.cursor === undefined) return findingRow(finding);
  const { area, status, message } = finding;
  return ['doctor', area, status, ...factPairs({ ...stateFacts(config, finding), path, message })];
}

function otherConsumers(processes: string, team: string, name: string): MonitorFinding[] {
  const isForMember = (line: string): boolean => {
    const words = splitWords(line).map((word) => word.replace(/^--\w+=/, ''));
    return words.includes(team) && words.includes(name);
  };
  const message = 'Another program delivers this mail too, so it would arrive twice.';
  return processes
    .split(/\r?\n/)
    .filter((line) => OTHER_CONSUMERS.test(line) && isForMember(line))
    .map((line) => ({ area: 'consumer', status: 'warn', message, facts: { command: line.trim() } }));
}
