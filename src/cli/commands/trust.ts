import type { Command } from 'commander';
import { resolve } from 'node:path';
import { requireFolder } from '../../services/platform/files/require-folder';
import { jsonFlag } from '../flags/common-flags';
import { oneLine, print, printJson } from '../output/terminal';
import type { CliRuntime } from '../runtime/cli-runtime';

interface Flags {
  readonly revoke?: boolean;
  readonly json?: boolean;
}

export function addTrustCommand(program: Command, runtime: CliRuntime): void {
  program
    .command('trust')
    .description('let Codex use a project’s own configuration, hooks, rules and MCP servers')
    .argument('[folder]', 'in the project (default: the current one)')
    .option('--revoke', 'stop trusting the project')
    .addOption(jsonFlag())
    .action((folder: string | undefined, flags: Flags) =>
      trust(runtime, folder ? resolve(folder) : runtime.folder, flags),
    );
}

async function trust(runtime: CliRuntime, folder: string, { revoke = false, json }: Flags): Promise<void> {
  await requireFolder(folder);
  const project = await runtime.open().trustProject(folder, !revoke);
  if (json) return printJson({ project, trusted: !revoke });
  const trusted = `Trusted ${project}. Its .codex folder applies from the next conversation or run.`;
  print(oneLine(revoke ? `${project} is no longer trusted.` : trusted));
}
