import { randomUUID } from 'node:crypto';
import { Emitter } from '../../platform/events';
import { RELAY_VERSION, type PeerMessage } from '../../platform/peers/peer-messages';
import type { Peer, Peers } from '../../platform/peers/peers';
import type { TranscriptModel, TranscriptUpdate } from '../transcript/transcript-model';

export type RelayedUpdates = PeerMessage & { type: 'transcript' };

/** Shows a turn that another process runs as it streams. History has a reply or a command only once it is complete. */
export class TranscriptFollower {
  private readonly lost = new Emitter<void>();
  private following?: { readonly id: string; readonly owner: Peer };
  /** An owner of another version, whose turns are read from history. */
  private refusedBy?: string;

  /** The owner sends no more, so history must be read again. */
  readonly onLost = this.lost.event;

  constructor(
    private readonly address: { readonly home: string; readonly conversationId: string },
    private readonly transcript: TranscriptModel,
    private readonly peers: Peers,
  ) {}

  isFollowing(owner: Peer | undefined): boolean {
    return owner !== undefined && this.following?.owner.id === owner.id;
  }

  follow(owner: Peer): void {
    if (this.refusedBy === owner.id) return;
    const following = { id: randomUUID(), owner };
    this.following = following;
    const request = {
      ...this.address,
      version: RELAY_VERSION,
      followId: following.id,
      peerId: this.peers.id,
    };
    this.peers.request(owner, { type: 'follow', ...request }).catch(() => {
      if (this.following !== following) return;
      this.refusedBy = owner.id;
      this.lose();
    });
  }

  stop(): void {
    if (!this.following) return;
    const { id: followId, owner } = this.following;
    this.following = undefined;
    // An owner that misses this drops the follower when the thread closes.
    this.peers.request(owner, { type: 'unfollow', ...this.address, followId }).catch(() => undefined);
  }

  receive({ followId, updates, hasEnded }: RelayedUpdates): void {
    if (followId !== this.following?.id) return;
    // `RELAY_VERSION` stands for their shape.
    for (const update of updates as TranscriptUpdate[]) this.transcript.applyRelayed(update);
    if (hasEnded) this.lose();
  }

  private lose(): void {
    this.following = undefined;
    this.lost.fire();
  }
}
