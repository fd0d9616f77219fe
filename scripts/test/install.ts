// `npm run test:install`: installs in advance what the editor tests would install on their first run.
import { ensureBrowser } from '../tooling/browser';
import { ensureCodeServer } from '../tooling/install-code-server';
import { runMain } from '../tooling/run-main';

runMain(async () => {
  await ensureCodeServer();
  await ensureBrowser();
  return 0;
});
