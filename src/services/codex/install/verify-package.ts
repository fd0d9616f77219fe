import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import coerce from 'semver/functions/coerce';
import lessThan from 'semver/functions/lt';
import * as z from 'zod';
import { OLDEST_VERSION } from '../protocol';
import { archiveName, ENTRYPOINT, targetTriple, verifyBinary, VERSION_SCHEMA } from '../setup';
import { PackageError } from './install-errors';

const MANIFEST = z.object({ layoutVersion: z.number(), version: VERSION_SCHEMA, target: z.string() });

/** Returns an unpacked package's version, or throws if it does not suit this machine. Runs nothing from it. */
export async function inspectPackage(folder: string): Promise<string> {
  const { layoutVersion, version, target } = await readManifest(folder);
  if (target !== targetTriple())
    throw new PackageError(`This package is for ${target}. This machine needs ${archiveName()}.`);
  if (layoutVersion !== 1)
    throw new PackageError(`Codex ${version} is packed in a way that needs a newer Wheelhouse.`);
  requireSupportedVersion(version);
  return version;
}

export function requireSupportedVersion(version: string): void {
  if (lessThan(version, OLDEST_VERSION))
    throw new PackageError(`Codex ${version} is too old. Wheelhouse needs ${OLDEST_VERSION} or newer.`);
}

/** Checks that the package's binary runs and reports `version`. `home` is a throwaway Codex home. */
export async function verifyPackage(
  folder: string,
  version: string,
  home: string,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  const binary = join(folder, ENTRYPOINT);
  if (!(await stat(binary).catch(() => undefined))?.isFile()) {
    const causes = 'It is incomplete, or a virus scanner has removed the program.';
    throw new PackageError(`The package of Codex ${version} has no ${ENTRYPOINT}. ${causes}`);
  }
  const reported = await verifyBinary(binary, home, env).catch((cause: unknown) => {
    throw new PackageError(`The program in the package of Codex ${version} does not run here.`, { cause });
  });
  if (reported !== coerce(version)?.version)
    throw new PackageError(`The package says that it is Codex ${version}, but its program is ${reported}.`);
}

async function readManifest(folder: string): Promise<z.infer<typeof MANIFEST>> {
  try {
    return MANIFEST.parse(JSON.parse(await readFile(join(folder, 'codex-package.json'), 'utf8')));
  } catch (error) {
    const message = `This is not a complete Codex package: it has no valid codex-package.json. Use ${archiveName()}.`;
    throw new PackageError(message, { cause: error });
  }
}
