import * as z from 'zod';
import { startProgram } from '../../../platform/process/programs';
import { codexCommand, type LaunchSpec } from '../server/launch-spec';

const TIMEOUT_MS = 30_000;

export const CATALOG = z.object({ models: z.array(z.looseObject({ slug: z.string() })) });
export type CatalogEntry = z.infer<typeof CATALOG>['models'][number];

/** Asks the Codex CLI, because the app-server does not offer a model's whole entry. */
export async function readCatalogEntries(
  launch: LaunchSpec,
  flags: readonly string[],
): Promise<CatalogEntry[]> {
  const { program, args, options } = codexCommand(launch, ['debug', 'models', ...flags]);
  const { stdout } = await startProgram(program, args, { ...options, timeout: TIMEOUT_MS });
  return CATALOG.parse(JSON.parse(stdout)).models;
}
