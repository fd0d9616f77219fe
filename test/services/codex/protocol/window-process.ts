// Simulates an editor window: starts Codex, reports its process id, and waits to be killed.
import { homedir } from 'node:os';
import { createCodex } from '../../../../src/services/codex/setup/create-codex';

const { server } = createCodex({
  dataFolder: process.env.WHEELHOUSE_HOME!,
  userHome: homedir(),
  env: process.env,
  clientVersion: '1.2.3',
  log: { info() {}, warn() {}, error: console.error },
  settings: () => ({}),
});
void server.connection().then(() => process.send!(server.pid!));
