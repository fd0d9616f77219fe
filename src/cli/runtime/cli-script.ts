import { join } from 'node:path';

/** The path of dist/cli.js, as seen from this code's bundle in dist/host/. */
export const CLI_SCRIPT = join(__dirname, '..', 'cli.js');
