import type { Command } from 'commander';
import { resolve } from 'node:path';
import {
  installProgressText,
  pruneResultText,
  versionLabels,
  type Installer,
  type InstallJob,
  type InstallStatus,
} from '../../services/codex/install';
import { InputError } from '../../services/platform/input-error';
import { jsonFlag, nonEmpty } from '../flags/common-flags';
import { EXIT } from '../output/exit-codes';
import { print, printErr, printJson } from '../output/terminal';
import type { CliRuntime } from '../runtime/cli-runtime';
import { codexCommandGroup } from './codex-command-group';

interface Flags {
  readonly from?: string;
  readonly metadata?: string;
  readonly pin?: boolean;
  readonly json?: boolean;
}

type InstallTask = (installer: Installer, job: InstallJob) => Promise<string>;

export function addInstallCommands(program: Command, runtime: CliRuntime): void {
  const command = (name: string, description: string): Command =>
    codexCommandGroup(program).command(name).description(description).addOption(jsonFlag());

  /** Prints the task's result, or with `--json` the resulting status. */
  async function runTask(flags: Flags, task: InstallTask): Promise<void> {
    const { installer } = runtime.open();
    const outcome = await task(installer, createJob(runtime.stop));
    if (flags.json) printJson(statusJson(await installer.status()));
    else print(outcome);
    const { override } = installer;
    if (override)
      printErr(`warning: ${override.value} is used instead, because ${override.origin} names it.`);
  }

  const metadataHelp = 'the release as GitHub’s API gives it, which the archive must match';
  command('install', 'download Codex, or install it from a file')
    .argument('[version]', 'such as 0.177.3 (default: the latest)')
    .option('--from <file>', 'a codex-package archive to install offline', nonEmpty)
    .option('--metadata <file>', metadataHelp, nonEmpty)
    .action((version: string | undefined, flags: Flags) =>
      runTask(
        flags,
        async (installer, job) => `Codex ${await install(installer, job, flags, version)} is installed.`,
      ),
    );

  command('status', 'list the installed versions of Codex').action(async ({ json }: Flags) => {
    const status = await runtime.open().installer.status();
    if (json) printJson(statusJson(status));
    else print(statusLines(status));
    if (status.damage) process.exitCode = EXIT.failed;
  });

  command('update', 'install the latest Codex, if it is newer').action((flags: Flags) =>
    runTask(flags, async (installer, job) => {
      const version = await installer.update(job);
      if (!version) return 'Codex is up to date.';
      return `Codex ${version} is installed. It is used from the next start.`;
    }),
  );

  command('use', 'switch to an installed version of Codex')
    .argument('<version>', 'a version, previous or latest')
    .option('--pin', 'get no updates until the next use without --pin')
    .action((wanted: string, flags: Flags) =>
      runTask(flags, async (installer, job) => {
        const version = await installer.use(job, wanted, flags.pin);
        return `Codex ${version} is used from the next start${flags.pin ? ', and pinned' : ''}.`;
      }),
    );

  command('prune', 'remove the versions of Codex that are not in use').action((flags: Flags) =>
    runTask(flags, async (installer, job) => pruneResultText(await installer.prune(job))),
  );
}

function install(installer: Installer, job: InstallJob, flags: Flags, version?: string): Promise<string> {
  const { from, metadata } = flags;
  if (from === undefined) {
    if (metadata) throw new InputError('--metadata needs --from.');
    return installer.install(job, version?.toLowerCase() === 'latest' ? undefined : version);
  }
  if (version) throw new InputError('Give a version or --from, not both.');
  return installer.importFile(job, { archive: resolve(from), metadata: metadata && resolve(metadata) });
}

/** Prints a line for each step and for each tenth of a download, so that the output also suits a log. */
function createJob(signal: AbortSignal): InstallJob {
  let last = '';
  return {
    signal,
    report(progress) {
      const { step } = progress;
      const stage = step === 'downloading' ? String(Math.floor((10 * progress.bytes) / progress.size)) : step;
      if (stage !== last) printErr(installProgressText(progress));
      last = stage;
    },
  };
}

function statusLines({ record, damage, versions, override }: InstallStatus): string[] {
  const none = 'Wheelhouse has not installed Codex here. "wheelhouse codex install" does that.';
  const summary = damage ?? (record ? `Codex ${record.active} is the active version.` : none);
  const width = Math.max(...versions.map(({ version }) => version.length));
  return [
    summary,
    ...versions.map(({ version, inUse }) =>
      `  ${version.padEnd(width)}  ${versionLabels(version, inUse, record)}`.trimEnd(),
    ),
    ...(override ? [`${override.value} is used, because ${override.origin} names it.`] : []),
  ];
}

function statusJson({ record, damage, versions, override }: InstallStatus): object {
  return {
    active: record?.active ?? null,
    pending: record?.pending ?? null,
    previous: record?.previous ?? null,
    pinned: record?.pinned ?? false,
    versions: versions.map(({ version, path, inUse }) => ({ version, path, in_use: inUse })),
    override: override?.value ?? null,
    error: damage ?? null,
  };
}
