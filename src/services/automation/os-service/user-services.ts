import { createReadStream, existsSync } from 'node:fs';
import { mkdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../shared/errors';
import { InputError } from '../../platform/input-error';
import { commandToPaste } from '../../platform/process/quoting';
import { selectServiceManager, type OsEnvironment } from './select-service-manager';
import type { ServiceFile, ServiceManager, ServiceSpec } from './service-manager';

const LOG_TAIL_BYTES = 16_000;
const LOG_TAIL_LINES = 20;

export interface ServiceStatus {
  readonly file: string;
  readonly installed: boolean;
  /** `running`, or else the system's own name for the state. */
  readonly state?: string;
  readonly stateError?: string;
  /** The spec as it was installed. Absent if the file was not written from this data folder. */
  readonly spec?: ServiceSpec;
  /** How the installed service differs from a fresh install, one sentence per difference. */
  readonly stale: readonly string[];
  readonly logTail: readonly string[];
}

/** Installs programs with the system's user service manager, and keeps each one's spec to detect changes. */
export class UserServices {
  readonly manager: ServiceManager;

  constructor(private readonly system: OsEnvironment) {
    this.manager = selectServiceManager(system);
  }

  render(spec: ServiceSpec): ServiceFile[] {
    const { id, description, command, env, folder, log } = spec;
    if (!/^\w[\w.-]*$/.test(id)) throw new InputError(`“${id}” cannot be the name of a service.`);
    const texts = [description, ...command, ...Object.entries(env).flat(), folder, log];
    const broken = texts.find((text) => /\p{Cc}/u.test(text));
    if (broken)
      throw new InputError(`A service file cannot hold the control character in ${JSON.stringify(broken)}.`);
    return this.manager.render(spec);
  }

  /** Without `force`, replaces an existing file only if we wrote it and it is unedited. Resolves with its path. */
  async install(spec: ServiceSpec, { load = true, force = false } = {}): Promise<string> {
    const files = this.render(spec);
    const [path] = this.manager.filePaths(spec.id);
    if (!force && existsSync(path) && !(await this.isUnmodified(await this.readInstalledSpec(spec.id))))
      throw new InputError(
        `${path} was edited, or written for another data folder. Add --force to replace it.`,
      );
    const record: ServiceFile = { path: this.specPath(spec.id), text: JSON.stringify(spec, undefined, 2) };
    await mkdir(dirname(spec.log), { recursive: true, mode: 0o700 });
    for (const file of [record, ...files]) {
      await mkdir(dirname(file.path), { recursive: true });
      await writeFile(file.path, encodeFile(file), { mode: 0o600 });
    }
    if (load)
      await this.manager.load(spec.id).catch((error: unknown) => {
        throw new Error(`${path} is written, but the service did not start. ${messageOf(error)}`);
      });
    return path;
  }

  /** Without `wanted`, only the files are checked. */
  async status(id: string, wanted?: ServiceSpec): Promise<ServiceStatus> {
    const [file] = this.manager.filePaths(id);
    const installed = existsSync(file);
    const spec = installed ? await this.readInstalledSpec(id) : undefined;
    const logTail = await readLogTail((spec ?? wanted)?.log);
    if (!installed) return { file, installed, stale: [], logTail };
    const state = await this.manager.getState(id).then(
      (word) => ({ state: word }),
      (error: unknown) => ({ stateError: messageOf(error) }),
    );
    const stale = spec ? differences(spec, wanted ?? spec) : ['It was not installed from this data folder.'];
    if (spec && !(await this.isUnmodified(spec)))
      stale.push('Its file was edited, or another version wrote it.');
    return { file, installed, ...state, spec, stale, logTail };
  }

  /** Keeps the log. `warning` says why the system could not stop the service, which it also does if it never ran. */
  async uninstall(id: string): Promise<{ removed: boolean; warning?: string }> {
    const paths = this.manager.filePaths(id);
    if (!existsSync(paths[0])) return { removed: false };
    const warning = await this.manager.unload(id).then(() => undefined, messageOf);
    for (const path of [...paths, this.specPath(id)]) await rm(path, { force: true });
    return { removed: true, warning };
  }

  private specPath(id: string): string {
    return join(this.system.folder, `${id}.json`);
  }

  private readInstalledSpec(id: string): Promise<ServiceSpec | undefined> {
    return readFile(this.specPath(id), 'utf8')
      .then((json) => JSON.parse(json) as ServiceSpec)
      .catch(() => undefined);
  }

  private async isUnmodified(spec: ServiceSpec | undefined): Promise<boolean> {
    if (!spec) return false;
    const files = this.render(spec);
    const found = await Promise.all(files.map(({ path }) => readFile(path).catch(() => undefined)));
    return isDeepStrictEqual(found, files.map(encodeFile));
  }
}

function encodeFile({ text, encoding }: ServiceFile): Buffer {
  return encoding ? Buffer.from(`\ufeff${text}`, encoding) : Buffer.from(text);
}

/** PATH is left out, since hardly two shells agree on it. */
function differences(installed: ServiceSpec, wanted: ServiceSpec): string[] {
  const [program = ''] = installed.command;
  const names = new Set([...Object.keys(installed.env), ...Object.keys(wanted.env)]);
  const changed = [...names].filter((name) => name !== 'PATH' && installed.env[name] !== wanted.env[name]);
  const found = existsSync(program) ? [] : [`Its program is gone: ${program}`];
  if (!isDeepStrictEqual(installed.command, wanted.command))
    found.push(`It runs ${commandToPaste(installed.command)}, and not ${commandToPaste(wanted.command)}.`);
  for (const name of changed)
    found.push(
      `${name} is ${installed.env[name] ?? 'not set'} there, and ${wanted.env[name] ?? 'not set'} here.`,
    );
  return found;
}

async function readLogTail(log: string | undefined): Promise<string[]> {
  if (!log || !existsSync(log)) return [];
  const start = Math.max(0, (await stat(log)).size - LOG_TAIL_BYTES);
  const lines = (await textOf(createReadStream(log, { start }))).split(/\r?\n/);
  const wholeLines = start > 0 ? lines.slice(1) : lines;
  return wholeLines.filter(Boolean).slice(-LOG_TAIL_LINES);
}
