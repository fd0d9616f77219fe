// Resumes the run named "sum" in a folder, and is killed as soon as the run has the given status.
import { homedir } from 'node:os';
import { createServices } from '../../../../src/services/create-services';

async function main(folder: string, fatalStatus?: string): Promise<void> {
  const log = { info() {}, warn() {}, error: console.error };
  const options = { env: process.env, userHome: homedir(), clientVersion: '1.2.3', settings: () => ({}) };
  const { runs } = createServices({ ...options, label: 'Killed', log });
  const { id } = await runs.reopen({ folder, name: 'sum' });
  runs.onChange(async () => {
    if ((await runs.get(id))?.status === fatalStatus) process.kill(process.pid, 'SIGKILL');
  });
  console.error((await runs.drive(id)).halt.message);
  process.exit(1);
}

void main(process.argv[2]!, process.argv[3]);
