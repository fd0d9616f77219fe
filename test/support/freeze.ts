import { execa } from 'execa';
import { poll } from './poll';

/** Lists a process's threads, a line each. */
const LIST_THREADS = process.platform === 'linux' ? ['-L'] : [];

/**
 * Suspends a process until it gets SIGCONT. Not for Windows.
 * SIGSTOP acts only when the thread that receives it is next scheduled, and until then the others still answer.
 */
export async function freeze(pid: number): Promise<void> {
  process.kill(pid, 'SIGSTOP');
  await poll(`process ${pid} to stop`, async () => {
    const { stdout } = await execa('ps', [...LIST_THREADS, '-o', 'stat=', '-p', String(pid)], {
      lines: true,
    });
    return stdout.every((state) => /^\s*[TZ]/.test(state));
  });
}
