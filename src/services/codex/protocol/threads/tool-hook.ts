import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, rmSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { join, win32 } from 'node:path';
import { replaceFile } from '../../../platform/files/atomic-write';
import type { TomlTable } from '../../../platform/files/toml-table';
import { createSocketPath, removeSocketPath } from '../../../platform/peers/socket-path';
import { batchLauncherScript, quoteForSh } from '../../../platform/process/quoting';
import type { v2 } from '../generated';

const TIMEOUT_SECONDS = 120;
const INPUT_WAIT_MS = 1000;
/** The hook's script. It passes on its input and blocks until we hang up. It has no quotes that a shell or cmd would parse. */
const PROGRAM =
  'process.stdin.pipe(require(`node:net`).connect(process.argv[1]).on(`error`,Object).on(`close`,()=>process.exit()).resume(),{end:false})';

/** Keyed by the status message, which Codex reports with each run. */
const HOOKS = {
  'Wheelhouse takes a snapshot before a patch': { event: 'PreToolUse', matcher: 'apply_patch', is: 'patch' },
  'Wheelhouse takes a snapshot before a command': {
    event: 'PreToolUse',
    matcher: '^(Bash|mcp__.*)$',
    is: 'command',
  },
  'Wheelhouse takes a snapshot': { event: 'PostToolUse', matcher: '^(Bash|apply_patch|mcp__.*)$', is: 'end' },
} as const;
const EVENT_NAMES = { PreToolUse: 'pre_tool_use', PostToolUse: 'post_tool_use' } as const;

/** Identifies a run of one of our hooks. Returns undefined for any other hook. */
export function toHookRun(
  run: v2.HookRunSummary,
): { is: 'patch' | 'command' | 'end'; callId: string } | undefined {
  const name = run.statusMessage ?? '';
  if (run.source !== 'sessionFlags' || !Object.hasOwn(HOOKS, name)) return undefined;
  return { is: HOOKS[name as keyof typeof HOOKS].is, callId: callIdOf(run) };
}

/** The id of the call that a hook runs for. Codex puts it at the end of the run's id. */
export function callIdOf({ id, sourcePath }: v2.HookRunSummary): string {
  return id.slice(id.indexOf(sourcePath) + sourcePath.length + 1);
}

/**
 * Blocks Codex before and after each tool call that can write, while we take a snapshot. Codex's own notification of a
 * command comes after it has run. The details of the call come from `hook/started`.
 */
export class ToolHook {
  private readonly server = createServer((socket) => {
    socket.on('error', () => {});
    void this.whenReady(inputReader(socket)).finally(() => socket.end());
  }).unref();
  private listening?: Promise<string>;

  constructor(
    private readonly folder: string,
    /** Never rejects. */
    private readonly whenReady: (readInput: () => Promise<unknown>) => Promise<unknown>,
  ) {}

  /** The thread configuration that adds our hooks to the user's. It marks only ours as trusted. */
  async config(): Promise<TomlTable> {
    const command = this.commandFor(await (this.listening ??= this.listen()));
    const groups: Record<string, TomlTable[]> = {};
    const state: Record<string, TomlTable> = {};
    const source =
      process.platform === 'win32' ? 'C:\\<session-flags>\\config.toml' : '/<session-flags>/config.toml';
    for (const [statusMessage, { event, matcher }] of Object.entries(HOOKS)) {
      // Codex hashes this with its keys sorted.
      const hooks = [{ async: false, command, statusMessage, timeout: TIMEOUT_SECONDS, type: 'command' }];
      const index = (groups[`hooks.${event}`] ??= []).push({ matcher, hooks }) - 1;
      const identity = JSON.stringify({ event_name: EVENT_NAMES[event], hooks, matcher });
      state[`${source}:${EVENT_NAMES[event]}:${index}:0`] = {
        trusted_hash: `sha256:${createHash('sha256').update(identity).digest('hex')}`,
      };
    }
    return { ...groups, 'hooks.state': state };
  }

  async dispose(): Promise<void> {
    const path = await this.listening?.catch(() => undefined);
    this.server.close();
    if (path) removeSocketPath(path);
  }

  private async listen(): Promise<string> {
    const path = createSocketPath(this.folder, randomBytes(6).toString('hex'));
    await once(this.server.listen(path), 'listening');
    if (path.startsWith(this.folder)) removeDeadSockets(this.folder, path);
    return path;
  }

  /** The hook runs in the project, outside the sandbox, so every program is named by its full path. */
  private commandFor(socket: string): string {
    if (process.platform !== 'win32') {
      const env = ['/usr/bin/env', 'ELECTRON_RUN_AS_NODE=1', 'NODE_OPTIONS='];
      return [...env, process.execPath, '-e', PROGRAM, socket].map(quoteForSh).join(' ');
    }
    const launcher = join(this.folder, 'wait.cmd');
    replaceFile(launcher, batchLauncherScript([process.execPath, '-e', PROGRAM]));
    // Codex may hand it to PowerShell or to cmd.
    const cmd = win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'cmd.exe');
    return `${cmd} /d /c call "${launcher}" ${socket}`;
  }
}

/** Returns a function that resolves with the JSON that Codex gave the hook, or with nothing if it is not all there in time. */
function inputReader(socket: Socket): () => Promise<unknown> {
  let input = '';
  socket.setEncoding('utf8').on('data', (text: string) => (input += text));
  return async () => {
    const signal = AbortSignal.timeout(INPUT_WAIT_MS);
    for (;;) {
      try {
        return JSON.parse(input) as unknown;
      } catch {
        if (!(await once(socket, 'data', { signal }).catch(() => undefined))) return undefined;
      }
    }
  };
}

function removeDeadSockets(folder: string, own: string): void {
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    if (path === own) continue;
    const probe = connect(path, () => probe.destroy());
    probe.on('error', ({ code }: NodeJS.ErrnoException) => {
      if (code === 'ECONNREFUSED') rmSync(path, { force: true });
    });
  }
}
