import { randomBytes } from 'node:crypto';
import {
  parseEndpoint,
  registerServer,
  resolveServerTarget,
  runTui,
  startListeningServer,
  type LaunchSpec,
  type ListeningServer,
} from '../codex/protocol';
import type { DataFolder } from '../platform/files/data-folder';
import { relinkHome } from '../platform/files/private-files';
import { createSocketPath, removeSocketPath } from '../platform/peers/socket-path';

/** Node cannot connect to a Unix socket on Windows. */
const ANY_PORT = process.platform === 'win32' ? 'ws://127.0.0.1:0' : undefined;

/** Runs listening app-servers on Wheelhouse's Codex home, and lists them so that monitors find them. */
export class ServerHost {
  constructor(
    private readonly data: DataFolder,
    private readonly launch: LaunchSpec,
  ) {}

  /** The default address is the same every time, so that a setting can name it. On Windows it is any free port. */
  serve(address?: string): Promise<ListeningServer> {
    return this.listen(address ?? ANY_PORT, 'codex.sock');
  }

  /** Without an endpoint, the terminal interface gets a server that lasts as long as it does. */
  async runTui(
    endpoint: string | undefined,
    args: readonly string[],
    signal: AbortSignal,
  ): Promise<number | undefined> {
    if (endpoint) {
      parseEndpoint(endpoint);
      const server = resolveServerTarget(this.data.servers, endpoint);
      return runTui(this.launch, server, args, signal).finally(() => relinkHome(this.launch.home));
    }
    const listener = await this.listen(ANY_PORT, `${randomBytes(4).toString('hex')}.sock`);
    return runTui(this.launch, listener, args, signal).finally(() => listener.stop());
  }

  private async listen(address: string | undefined, socketName: string): Promise<ListeningServer> {
    const socket = address ? undefined : createSocketPath(this.data.sockets, socketName);
    const listener = await startListeningServer(this.launch, address ?? `unix://${socket}`);
    const unlist = registerServer(this.data.servers, listener.pid, listener);
    const ended = listener.ended.finally(() => {
      unlist();
      if (socket) removeSocketPath(socket);
      // A client may have signed out.
      relinkHome(this.launch.home);
    });
    return { ...listener, ended, stop: async () => void (await Promise.all([listener.stop(), ended])) };
  }
}
