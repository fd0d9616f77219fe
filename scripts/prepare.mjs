// Builds dist/ when npm packs the project, or installs it from a git URL.
import { lstatSync, mkdirSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { runProgram } from './bootstrap.mjs';

const { npm_config_global, npm_config_global_prefix, npm_package_name, _PACOTE_NO_PREPARE_ } = process.env;

// For a global install from git, npm links its temporary clone where the package is to go, and later deletes the clone.
if (npm_config_global === 'true' && _PACOTE_NO_PREPARE_) {
  const lib = process.platform === 'win32' ? '' : 'lib';
  const destination = join(npm_config_global_prefix, lib, 'node_modules', npm_package_name);
  if (lstatSync(destination, { throwIfNoEntry: false })?.isSymbolicLink()) {
    unlinkSync(destination);
    mkdirSync(destination);
  }
}

runProgram('scripts/package/build.ts');
