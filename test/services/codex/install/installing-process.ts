// Installs the latest release, and prints each step. It kills itself at the step named by its argument.
import { writeSync } from 'node:fs';
import { homedir } from 'node:os';
import { openInstaller } from './open-installer';

const { env } = process;
const log = { info() {}, warn: console.error, error: console.error };
const where = { env, userHome: homedir(), dataFolder: env.WHEELHOUSE_HOME! };
const { installer, close } = openInstaller({ ...where, log, settings: () => ({}), clientVersion: '1.2.3' });

function report({ step }: { step: string }): void {
  writeSync(1, `${step}\n`);
  if (step === process.argv[2]) process.kill(process.pid, 'SIGKILL');
}
void installer.install({ signal: new AbortController().signal, report }).finally(close);
