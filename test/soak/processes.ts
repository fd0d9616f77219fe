import { execa } from 'execa';

/** Remembers what some processes have started, so that it can tell later what outlived them. */
export class Descendants {
  /** Program names by process id. The name shows whether an id has been reused. */
  private readonly seen = new Map<number, string>();

  get count(): number {
    return this.seen.size;
  }

  async record(roots: readonly number[]): Promise<void> {
    const children = Map.groupBy(await livingProcesses(), ({ parent }) => parent);
    const family = new Set(roots);
    for (const member of family) {
      for (const { pid, name } of children.get(member) ?? []) {
        family.add(pid);
        this.seen.set(pid, name);
      }
    }
  }

  async living(): Promise<string[]> {
    const left = (await livingProcesses()).filter(({ pid, name }) => this.seen.get(pid) === name);
    return left.map(({ pid, name }) => `${name} (${pid})`);
  }
}

async function livingProcesses() {
  const { stdout } = await execa('ps', ['-A', '-o', 'pid=,ppid=,stat=,comm='], { lines: true });
  return stdout.flatMap((line) => {
    const [pid, parent, state, ...name] = line.trim().split(/\s+/);
    return state?.startsWith('Z') ? [] : { pid: Number(pid), parent: Number(parent), name: name.join(' ') };
  });
}
