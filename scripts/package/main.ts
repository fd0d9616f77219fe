// `npm run package -- [--platforms]`
import { parseArgs } from 'node:util';
import { runMain } from '../tooling/run-main';
import { packageExtension, packagePlatforms } from '../tooling/vsix';

runMain(async () => {
  const { platforms } = parseArgs({ options: { platforms: { type: 'boolean' } } }).values;
  await packageExtension();
  if (platforms) await packagePlatforms();
  return 0;
});
