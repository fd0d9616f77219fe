import { readFile } from 'node:fs/promises';
import { messageOf } from '../../shared/errors';
import { InputError } from '../platform/input-error';
import { startProgram } from '../platform/process/programs';

export interface ServerCandidate {
  /** How the server was found. Uses codex-monitor's name for the method, where it has one. */
  readonly source: string;
  readonly endpoint: string;
}

const LIST_VARIABLE = 'WHEELHOUSE_PROCESS_LIST';
const SCAN_TIMEOUT_MS = 15_000;
/** `ps` drops quotes, so only the `.sock` ending shows where a socket path with spaces ends. */
const ADDRESS_FLAG =
  /\s--(?<flag>remote|listen|app-server)(?:=|\s+)(?:"(?<quoted>[^"]+)"|(?<bare>unix:\/\/\/(?:(?! -).)*?\.sock(?=\s|$)|\S+))/g;

/** The script also prints a line with the real port of each server that was started on port 0. */
const WINDOWS_SCAN = `
[Console]::OutputEncoding = [Text.Encoding]::UTF8
$session = (Get-Process -Id $PID).SessionId
Get-CimInstance Win32_Process | Where-Object { $_.SessionId -eq $session -and $_.CommandLine -match 'codex' } | ForEach-Object {
  $_.CommandLine
  if ($_.CommandLine -match ' app-server .*:0\\b') {
    Get-NetTCPConnection -State Listen -LocalAddress 127.0.0.1 -OwningProcess $_.ProcessId -ErrorAction SilentlyContinue |
      ForEach-Object { 'codex app-server --listen ws://127.0.0.1:' + $_.LocalPort }
  }
}`;

/** The command lines of this user's processes, or the content of the file that `WHEELHOUSE_PROCESS_LIST` names. */
export async function readProcessList(env: NodeJS.ProcessEnv): Promise<string> {
  const override = env[LIST_VARIABLE]?.trim();
  if (override?.toLowerCase() === 'off') return '';
  if (!override) return scanProcesses();
  try {
    return await readFile(override, 'utf8');
  } catch (error) {
    throw new InputError(`${LIST_VARIABLE} must be “off” or a file of command lines. ${messageOf(error)}`);
  }
}

/** Extracts the addresses from Codex command lines, given one per line. Some may be unusable. */
export function parseServerCandidates(processList: string): ServerCandidate[] {
  return processList
    .split(/\r?\n/)
    .filter((line) => /codex/i.test(line))
    .flatMap((line) =>
      [...line.matchAll(ADDRESS_FLAG)].flatMap(({ groups: { flag, quoted, bare } = {} }) => {
        const endpoint = quoted ?? bare ?? '';
        if (flag === 'remote') return { source: 'codex-cli-remote', endpoint };
        if (flag === 'app-server') return { source: 'agmsg-codex-bridge', endpoint };
        return /\sapp-server\s/.test(line) ? { source: 'codex-app-server-process', endpoint } : [];
      }),
    );
}

/** Empty if the scan fails, as in a container without `ps`. The other ways of finding a server still work. */
async function scanProcesses(): Promise<string> {
  const options = { reject: false, timeout: SCAN_TIMEOUT_MS, stdin: 'ignore' } as const;
  const { stdout = '' } = await (process.getuid
    ? startProgram('ps', ['-ww', '-U', String(process.getuid()), '-o', 'args='], options)
    : startProgram('powershell.exe', ['-NoProfile', '-NonInteractive', '-Command', WINDOWS_SCAN], options));
  return stdout;
}
