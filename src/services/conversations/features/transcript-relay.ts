import { setTimeout as sleep } from 'node:timers/promises';
import type { ThreadEvent } from '../../codex/protocol';
import type { Peer, Peers } from '../../platform/peers/peers';
import type { ConversationFeature } from '../core/feature';
import type { TranscriptModel, TranscriptUpdate } from '../transcript/transcript-model';

/** Updates are sent at most once a frame. */
const BATCH_MS = 16;

interface Follower {
  readonly peer: Peer;
  readonly unsent: TranscriptUpdate[];
  isSending?: boolean;
  hasEnded?: boolean;
}

/** Sends the transcript's changes to each `TranscriptFollower` of another process, while this one has the thread. */
export class TranscriptRelay implements ConversationFeature {
  private readonly followers = new Map<string, Follower>();

  constructor(
    private readonly address: { readonly home: string; readonly conversationId: string },
    private readonly transcript: TranscriptModel,
    private readonly peers: Peers,
  ) {
    transcript.onUpdate((update) => {
      for (const [followId, follower] of this.followers) {
        follower.unsent.push(update);
        void this.send(followId, follower);
      }
    });
  }

  add(followId: string, peerId: string): void {
    const peer = this.peers.find(peerId);
    if (!peer) throw new Error('The window that asks is not known.');
    const follower = { peer, unsent: this.transcript.asUpdates() };
    this.followers.set(followId, follower);
    void this.send(followId, follower);
  }

  remove(followId: string): void {
    this.followers.delete(followId);
  }

  onThreadEvent({ type }: ThreadEvent): void {
    if (type !== 'closed') return;
    for (const [followId, follower] of this.followers) this.end(followId, follower);
  }

  private end(followId: string, follower: Follower): void {
    this.followers.delete(followId);
    follower.hasEnded = true;
    void this.send(followId, follower);
  }

  /** One message is under way at a time, so a window that is suspended costs no memory here. */
  private async send(followId: string, follower: Follower): Promise<void> {
    if (follower.isSending) return;
    follower.isSending = true;
    let hasEnded: boolean;
    do {
      await sleep(BATCH_MS);
      hasEnded = follower.hasEnded ?? false;
      const message = { ...this.address, followId, updates: follower.unsent.splice(0), hasEnded };
      const isSent = await this.peers
        .request(follower.peer, { type: 'transcript', ...message })
        .then(() => this.peers.isAlive(follower.peer))
        .catch(() => false);
      if (!isSent) this.end(followId, follower);
    } while (!hasEnded && (follower.unsent.length > 0 || follower.hasEnded));
    follower.isSending = hasEnded;
  }
}
