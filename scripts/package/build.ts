import { runMain } from '../tooling/run-main';
import { buildForRelease } from '../tooling/vsix';

runMain(async () => {
  await buildForRelease();
  return 0;
});
