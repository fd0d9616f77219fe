import { execa } from 'execa';

/** The background processes that this process has started and that still run, with their command lines. */
export async function backgroundProcesses(parent: number): Promise<{ pid: number; command: string }[]> {
  const { stdout } = await execa('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { lines: true });
  return stdout.flatMap((line) => {
    const [, pid, ppid, command] = /^\s*(\d+)\s+(\d+) (.*cli\.js background)$/.exec(line) ?? [];
    return command && Number(ppid) === parent ? { pid: Number(pid), command } : [];
  });
}
