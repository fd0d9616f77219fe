import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';

const LAST_LINES = 5;
/** A backtrace follows the message that explains an exit, and would push it out of the last lines. */
const BACKTRACE = /^stack backtrace:|^\s+(\d+: <unknown>|at )/i;

interface Exit {
  readonly signal?: string;
  readonly exitCode?: number;
  readonly originalMessage?: string;
}

/** Calls `onLine` for each line of an app-server's stderr, and resolves with a description of its exit. */
export async function waitForExit(
  child: Promise<Exit> & { stderr: Readable },
  onLine: (line: string) => void,
): Promise<string> {
  let lastLines: string[] = [];
  createInterface({ input: child.stderr }).on('line', (raw) => {
    const line = stripVTControlCharacters(raw);
    if (!line.trim()) return;
    onLine(line);
    if (!BACKTRACE.test(line)) lastLines = [...lastLines, line].slice(-LAST_LINES);
  });
  const { signal, exitCode, originalMessage } = await child;
  if (signal) return `Codex was ended by ${signal}.`;
  if (exitCode === undefined) return `Codex could not be run: ${originalMessage}`;
  return [`Codex exited with code ${exitCode}.`, ...lastLines].join('\n');
}
