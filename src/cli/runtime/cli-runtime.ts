import { existsSync, statSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { version } from '../../../package.json';
import type { WindowOptions } from '../../services/automation/background';
import type { OsServiceHost } from '../../services/automation/os-service';
import type { StopHook } from '../../services/automation/stop-hook';
import {
  ensureLauncher,
  readEditorRecord,
  recordedSettings,
  settingsFromRecord,
} from '../../services/cli-launcher';
import type { LaunchSpec } from '../../services/codex/protocol';
import { CodexLauncher, type LauncherOptions } from '../../services/codex/setup';
import type * as ServicesBundle from '../../services/create-services';
import type { Services, ServicesOptions } from '../../services/create-services';
import type { ExternalServers } from '../../services/external-servers';
import { resolveGateFile, type GateFileKind } from '../../services/gate/profiles';
import type { CurrentRun, currentRunIn } from '../../services/gate';
import { canonicalPath } from '../../services/platform/files/canonical-path';
import { DataFolder } from '../../services/platform/files/data-folder';
import { isSameFolder } from '../../services/platform/files/paths';
import { InputError } from '../../services/platform/input-error';
import type { Log } from '../../services/platform/log';
import { requireSupportedNode } from '../../services/platform/node-version';
import type { SettingsReader } from '../../shared/settings';
import { redact } from '../../shared/redact';
import { findProject } from '../lookup/find-project';
import { oneLine, printErr } from '../output/terminal';
import { CLI_SCRIPT } from './cli-script';
import type { CodexCommand } from './codex-command';

const logLine = (message: string): void => printErr(oneLine(redact(message)));

/** Gives commands the services and folders. The services are a separate bundle, which quick commands never load. */
export class CliRuntime {
  private readonly opened: Services[] = [];
  private readonly damaged = new AbortController();
  private isClosing = false;
  private enclosingProject?: string;
  /** Drops warnings after Ctrl-C (which Codex gets too) and while closing, since both cut requests off. */
  private readonly log: Log = {
    info() {},
    warn: (message) => void (this.isClosing || this.stop.aborted || logLine(message)),
    error: logLine,
  };

  /** Aborts on SIGINT, SIGTERM or SIGHUP, and when a database is found damaged. */
  readonly stop: AbortSignal;

  constructor(interrupted: AbortSignal) {
    this.stop = AbortSignal.any([interrupted, this.damaged.signal]);
  }

  /** Makes a damaged database the command's error, however the command handled the abort. */
  throwIfDamaged(): void {
    this.damaged.signal.throwIfAborted();
  }

  get readSettings(): SettingsReader {
    return recordedSettings(this.data);
  }

  get data(): DataFolder {
    return new DataFolder(process.env, homedir());
  }

  /** The data folder, environment and home folder for which a user service is installed. */
  get serviceHost(): OsServiceHost {
    return { data: this.data, env: process.env, userHome: homedir() };
  }

  /** The real path of the project folder. */
  get folder(): string {
    const chosen = process.env.CODEX_CONTROL_REPO_ROOT?.trim();
    if (chosen && !statSync(chosen, { throwIfNoEntry: false })?.isDirectory())
      throw new InputError(`${chosen} is not a folder. Correct CODEX_CONTROL_REPO_ROOT.`);
    return this.enclosingProject ?? canonicalPath(chosen || '.');
  }

  /** Makes `folder` the project that the current folder lies in, unless the environment names the project. */
  async useEnclosingProject(): Promise<void> {
    if (process.env.CODEX_CONTROL_REPO_ROOT?.trim()) return;
    let services: Services | undefined;
    const hasRuns = async (folder: string): Promise<boolean> =>
      existsSync(this.data.database) && (await (services ??= this.open()).runs.latest(folder)) !== undefined;
    this.enclosingProject = await findProject(this.folder, hasRuns);
    // The command opens its own services, perhaps with another Codex.
    await this.close();
  }

  /** The run that is about the project's own files. Much quicker than `open`, but relaunches the CLI as that does. */
  currentRun(): CurrentRun | undefined {
    const { folder, data, log } = this;
    if (!existsSync(data.database)) return undefined;
    return loadBundle<{ currentRunIn: typeof currentRunIn }>('current-run').currentRunIn(folder, data, log);
  }

  /** On an old Node this relaunches the CLI, so call it before printing anything or reading any input. */
  open(command: CodexCommand = {}, dataFolder?: string, label?: string): Services {
    const services = this.create({
      ...this.codexOptions(command),
      ...(dataFolder && { env: { ...process.env, WHEELHOUSE_HOME: dataFolder } }),
      label: label ?? `Command line (process ${process.pid})`,
      readSettings: this.readSettings,
    });
    // A shell keeps the path that the user typed, as an editor does.
    const typed = process.platform === 'win32' ? process.cwd() : process.env.PWD;
    if (typed && isSameFolder(typed, '.')) services.storage.followMovedFolders([resolve(typed)]);
    return services;
  }

  /** Like `open`, but with the settings and keys of the window that started this process. */
  openForWindow(options: WindowOptions): Services {
    return this.create({ env: process.env, userHome: homedir(), label: 'Background process', ...options });
  }

  /** Like `open`, but the database is opened only if our own conversations are needed. */
  servers(): ExternalServers {
    let services: Services | undefined;
    const options = { ...this.codexOptions(), clientVersion: version };
    const bundle = loadServices();
    return bundle.createExternalServers(options, () => (services ??= this.open()).externalServers.own);
  }

  /** Like `open`, but for running a listening server, which needs no database. */
  async hosting(): Promise<ServicesBundle.ServerHost> {
    const { ServerHost } = loadServices();
    return new ServerHost(this.data, await this.prepareCodex());
  }

  /** Like `open`, but it needs no database. */
  stopHook(codexHome?: string): StopHook {
    return new (loadServices().StopHook)({ env: process.env, userHome: homedir() }, codexHome);
  }

  /** The launcher's path. Hooks and services call us through it, because it stays the same across updates. */
  launcher(): Promise<string> {
    return ensureLauncher(this.data, CLI_SCRIPT);
  }

  /** Finds Codex and its home, and needs no services. */
  prepareCodex(): Promise<LaunchSpec> {
    return new CodexLauncher({ ...this.codexOptions(), dataFolder: this.data.path }).prepare();
  }

  /** Looks for `given` in the current folder first, and then in the project. */
  async gateFile(kind: GateFileKind, given?: string, project = this.folder): Promise<string> {
    const isFile = given !== undefined && (await stat(given).catch(() => undefined))?.isFile();
    return isFile ? resolve(given) : resolveGateFile(project, kind, given);
  }

  async close(): Promise<void> {
    this.isClosing = true;
    await Promise.all(this.opened.splice(0).map((services) => services.dispose()));
    this.isClosing = false;
  }

  private create(options: Omit<ServicesOptions, 'clientVersion'>): Services {
    const services = loadServices().createServices({ ...options, clientVersion: version });
    services.storage.onDamage((damage) => this.damaged.abort(damage));
    services.conversations.broadcastPrompts();
    this.opened.push(services);
    return services;
  }

  private codexOptions(command?: CodexCommand): Omit<LauncherOptions, 'dataFolder'> {
    const settings = { ...settingsFromRecord(readEditorRecord(this.data), process.env), ...command };
    return { env: process.env, userHome: homedir(), log: this.log, settings: () => settings };
  }
}

function loadServices(): typeof ServicesBundle {
  return loadBundle('services');
}

function loadBundle<T>(name: string): T {
  requireSupportedNode();
  return createRequire(__filename)(`./${name}.js`) as T;
}
