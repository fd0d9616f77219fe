import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { builtScript } from '../cli/fixture';
import type { Operations } from './host-process';

type Result<Name extends keyof Operations> = Awaited<ReturnType<Operations[Name]>>;

/** Controls one Wheelhouse child process. Like the command line, that process exits on an uncaught error. */
export class Host {
  private readonly child: ChildProcess;
  private readonly calls = new Map<number, PromiseWithResolvers<unknown>>();
  private readonly ended: Promise<unknown>;
  private isExitExpected = false;
  private nextId = 0;
  /** The process exited without being closed or killed. */
  crashed = false;

  constructor(
    script: string,
    readonly label: string,
    env: NodeJS.ProcessEnv,
    log: (line: string) => void,
  ) {
    this.child = fork(script, [label, builtScript()], { env, execArgv: [], silent: true });
    for (const stream of [this.child.stdout!, this.child.stderr!])
      stream.on('data', (text) => log(`${label}: ${String(text).trimEnd()}`));
    this.child.on('message', ({ id, value, error }: { id: number; value: unknown; error?: string }) => {
      if (error === undefined) this.calls.get(id)?.resolve(value);
      else this.calls.get(id)?.reject(new Error(error));
      this.calls.delete(id);
    });
    this.ended = once(this.child, 'exit').then(() => {
      this.crashed = !this.isExitExpected;
      for (const { reject } of this.calls.values()) reject(new Error(`${label} has ended.`));
    });
  }

  get pid(): number {
    return this.child.pid!;
  }

  call<Name extends keyof Operations>(
    name: Name,
    ...args: Parameters<Operations[Name]>
  ): Promise<Result<Name>> {
    const [id, call] = [this.nextId++, Promise.withResolvers<unknown>()];
    this.calls.set(id, call);
    this.child.send(
      { id, name, args },
      (error) => error && call.reject(new Error(`${this.label} has ended.`)),
    );
    return call.promise as Promise<Result<Name>>;
  }

  async close(): Promise<void> {
    await this.call('close');
    this.isExitExpected = true;
    this.child.disconnect();
    await this.ended;
  }

  async kill(): Promise<void> {
    this.isExitExpected = true;
    this.child.kill('SIGKILL');
    await this.ended;
  }
}
