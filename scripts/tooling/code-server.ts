// Runs code-server on loopback.
import { execa } from 'execa';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type EditorProfile, withoutParentEditor } from './editor-profile';
import { codeServerCommand } from './install-code-server';

const START_TIMEOUT_MS = 90_000;

export interface CodeServerOptions {
  readonly profile: EditorProfile;
  /** Extension packages to install first. */
  readonly vsix?: readonly string[];
  /** Added to our own environment; `undefined` removes a variable. */
  readonly env?: NodeJS.ProcessEnv;
  /** Without one, any local user can open a terminal in the editor. */
  readonly password?: string;
  readonly port?: number;
  readonly args?: readonly string[];
}

export type CodeServer = Awaited<ReturnType<typeof startCodeServer>>;

/** The server and its extension hosts end with `stop()`, or else with this process. */
export async function startCodeServer(options: CodeServerOptions) {
  const { profile, vsix = [], password, port = 0, args = [] } = options;
  const [program, ...programArgs] = codeServerCommand();
  const config = join(profile.dir, 'code-server.yaml');
  writeFileSync(config, password ? `auth: password\npassword: "${password}"\n` : 'auth: none\n', {
    mode: 0o600,
  });
  const common = [...programArgs, `--config=${config}`, ...profile.args];
  const env = withoutParentEditor({
    EXTENSIONS_GALLERY: '{}',
    // code-server prefers these to its arguments and its configuration file.
    PORT: undefined,
    PASSWORD: undefined,
    HASHED_PASSWORD: undefined,
    ...options.env,
  });

  if (vsix.length > 0) {
    const installs = vsix.map((file) => `--install-extension=${resolve(file)}`);
    await execa(program, [...common, ...installs, '--force'], { env, timeout: START_TIMEOUT_MS });
  }

  const quiet = ['--disable-telemetry', '--disable-update-check', '--disable-proxy', '--ignore-last-opened'];
  const server = execa(program, [...common, ...quiet, ...args, `--bind-addr=127.0.0.1:${port}`], {
    env,
    all: true,
    buffer: false,
    reject: false,
    killDescendants: true,
  });
  const exited = server.then(() => undefined);
  async function stop(): Promise<void> {
    server.kill();
    await exited;
  }

  let log = '';
  const listening = Promise.withResolvers<string>();
  server.all.on('data', (chunk) => {
    log += chunk;
    const url = /HTTP server listening on (\S+)\s/.exec(log)?.[1];
    if (url) listening.resolve(url);
  });
  const deadline = setTimeout(stop, START_TIMEOUT_MS);
  const origin = await Promise.race([listening.promise, exited]);
  clearTimeout(deadline);
  if (!origin) throw new Error(`code-server did not start:\n${log}`);

  return {
    exited,
    stop,
    log: () => log,
    /** The address of a window on a folder or a .code-workspace file, or of an empty window. */
    urlFor(workspace?: string): URL {
      const url = new URL(origin);
      if (!workspace) url.searchParams.set('ew', 'true');
      else
        url.searchParams.set(
          workspace.endsWith('.code-workspace') ? 'workspace' : 'folder',
          serverPath(workspace),
        );
      return url;
    },
  };
}

/** A file's path as the workbench writes it: with forward slashes and a leading one, on Windows too. */
export function serverPath(file: string): string {
  return decodeURIComponent(pathToFileURL(file).pathname);
}
