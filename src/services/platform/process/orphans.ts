import { readdir, readFile } from 'node:fs/promises';
import { startProgram } from './programs';

/** Kills the processes that left a child's process group. They are recognized by a variable that they inherited. */
export async function killOrphans(variable: string): Promise<void> {
  if (process.platform === 'win32') return;
  for (const pid of await (process.platform === 'linux' ? pidsFromProc(variable) : pidsFromPs(variable))) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch {
      // The process has already exited.
    }
  }
}

async function pidsFromProc(variable: string): Promise<number[]> {
  const pids: number[] = [];
  for (const name of await readdir('/proc').catch(() => [])) {
    if (!/^\d+$/.test(name)) continue;
    const environment = await readFile(`/proc/${name}/environ`, 'latin1').catch(() => '');
    if (environment.includes(`${variable}=`)) pids.push(Number(name));
  }
  return pids;
}

async function pidsFromPs(variable: string): Promise<number[]> {
  const args = ['-AEww', '-o', 'pid=,command='];
  const { stdout } = await startProgram('/bin/ps', args, { lines: true, reject: false });
  return stdout.filter((row) => row.includes(`${variable}=`)).map((row) => Number.parseInt(row));
}
