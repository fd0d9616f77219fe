import { execaSync } from 'execa';

/** The background processes of a private data folder, whose path is in their environment. Windows does not show that. */
export function backgroundProcesses(dataDir: string): { pid: number; parent: number; words: string }[] {
  if (process.platform === 'win32') return [];
  const ps = (...args: string[]) => execaSync('ps', args, { reject: false }).stdout;
  const rows = ps('-A', '-ww', '-o', 'pid=,ppid=,args=').matchAll(/^ *(\d+) +(\d+) .*cli\.js background$/gm);
  return [...rows].flatMap(([, pid, parent]) => {
    const words = `${ps('eww', '-o', 'command=', '-p', pid!)} `;
    return words.includes(` WHEELHOUSE_HOME=${dataDir} `)
      ? { pid: Number(pid), parent: Number(parent), words }
      : [];
  });
}

/** They outlive their editor, so whoever made the data folder must end them. */
export function endBackgroundProcesses(dataDir: string): void {
  for (const { pid } of backgroundProcesses(dataDir)) killIfRunning(pid);
}

export function killIfRunning(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has just exited.
  }
}
