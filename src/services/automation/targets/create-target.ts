import type { Servers } from '../../external-servers/servers';
import type { Readiness } from './readiness';
import { ConversationTarget } from './conversation';
import type { Target, TargetOwner } from './target';
import { createThreadTarget } from './thread';
import { WorkTarget, type WorkServices } from './work';

export interface TargetServices extends WorkServices {
  readonly servers: Servers;
}

/** Opens and starts nothing. */
export function createTarget(owner: TargetOwner, services: TargetServices, readiness: Readiness): Target {
  const target = targetOfKind(owner, services);
  return {
    deliver: (parcel, attempt) =>
      target.deliver(parcel, {
        ...attempt,
        waiting(reason) {
          // The batch may be waiting in our outbox for a sign-in, which Codex notices only on a restart.
          readiness.lookAgain();
          attempt.waiting(reason);
        },
      }),
    obstacle: () => target.obstacle?.(),
    diagnose: () => target.diagnose(),
    dispose: () => target.dispose(),
  };
}

function targetOfKind(owner: TargetOwner, services: TargetServices): Target {
  const { target, folder } = owner;
  switch (target.kind) {
    case 'conversation':
      return new ConversationTarget(services.conversations, target.conversationId);
    case 'work':
      return new WorkTarget(target, owner, services);
    case 'thread':
      return createThreadTarget(target, { folder, servers: services.servers });
  }
}
