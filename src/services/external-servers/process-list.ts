import { readFile } from 'node:fs/promises';
import { messageOf } from '../../shared/errors';
import { startProgram } from '../platform/process/programs';
import { InputError } from '../platform/input-error';

export interface Candidate {
  /** How it was found, under codex-monitor's name where it has one. */
  readonly source: string;
  readonly endpoint: string;
}

const VARIABLE = 'WHEELHOUSE_PROCESS_LIST';
const SCAN_TIMEOUT_MS = 15_000;
/** `ps` drops quotes, so only the usual ending can tell that a path with spaces goes on. */
const ADDRESS_FLAG =
  /\s--(?<flag>remote|listen|app-server)(?:=|\s+)(?:"(?<quoted>[^"]+)"|(?<bare>unix:\/\/\/(?:(?! -).)*?\.sock(?=\s|$)|\S+))/g;

/** Also adds a line for each port that a server took by itself. */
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

/** The command lines of this user's processes, or what the user gives in their place. */
export async function readProcessList(env: NodeJS.ProcessEnv): Promise<string> {
  const chosen = env[VARIABLE]?.trim();
  if (chosen?.toLowerCase() === 'off') return '';
  if (!chosen) return scan();
  try {
    return await readFile(chosen, 'utf8');
  } catch (error) {
    throw new InputError(`${VARIABLE} must be “off” or a file of command lines. ${messageOf(error)}`);
  }
}

/** The addresses that Codex processes name, one command to a line. Not all of them need be usable. */
export function candidatesIn(processList: string): Candidate[] {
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

/** Where the list cannot be had, as in a container without `ps`, the other ways of finding a server remain. */
async function scan(): Promise<string> {
  const options = { reject: false, timeout: SCAN_TIMEOUT_MS, stdin: 'ignore' } as const;
  const { stdout = '' } = await (process.getuid
    ? startProgram('ps', ['-ww', '-U', String(process.getuid()), '-o', 'args='], options)
    : startProgram('powershell.exe', ['-NoProfile', '-NonInteractive', '-Command', WINDOWS_SCAN], options));
  return stdout;
}
