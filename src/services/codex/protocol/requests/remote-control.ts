import type { Connection } from '../rpc/connection';
import { readAllPages } from '../rpc/pages';

export interface RemoteStatus {
  readonly status: string;
  readonly serverName: string;
  readonly installationId: string;
  readonly environmentId: string | null;
}

export interface RemoteClient {
  readonly clientId: string;
  readonly displayName: string | null;
  readonly platform: string | null;
  /** Epoch seconds. */
  readonly lastSeenAt: number | bigint | null;
}

export interface RemotePairing {
  readonly environmentId: string;
  readonly pairingCode: string;
  readonly manualPairingCode: string | null;
  /** Epoch seconds. */
  readonly expiresAt: number | bigint;
}

/** Codex's remote control, through which other Codex apps reach this machine. Codex makes all network calls. */
export class RemoteControl {
  constructor(private readonly connection: Connection) {}

  status(): Promise<RemoteStatus> {
    return this.connection.request('remoteControl/status/read', {});
  }

  setEnabled(enabled: boolean): Promise<RemoteStatus> {
    return this.connection.request(enabled ? 'remoteControl/enable' : 'remoteControl/disable', {});
  }

  startPairing(manualCode: boolean): Promise<RemotePairing> {
    return this.connection.request('remoteControl/pairing/start', { manualCode });
  }

  async isClaimed(code: { pairingCode?: string; manualPairingCode?: string }): Promise<boolean> {
    return (await this.connection.request('remoteControl/pairing/status', code)).claimed;
  }

  clients(environmentId: string): Promise<RemoteClient[]> {
    return readAllPages((cursor) =>
      this.connection.request('remoteControl/client/list', { environmentId, cursor }),
    );
  }
}
