import type { ExternalServers } from '../../external-servers';
import type { CodexReadiness } from './codex-readiness';
import { ConversationTarget } from './conversation-target';
import type { DeliveryTarget, TargetOwner } from './delivery-target';
import { JobTarget, type JobTargetServices } from './job-target';
import { ThreadTarget } from './thread-target';

export interface TargetServices extends JobTargetServices {
  readonly servers: ExternalServers;
}

/** Opens and starts nothing. */
export function createTarget(
  owner: TargetOwner,
  services: TargetServices,
  readiness: CodexReadiness,
): DeliveryTarget {
  const target = createByKind(owner, services);
  return {
    deliver: (batch, attempt) =>
      target.deliver(batch, {
        ...attempt,
        waiting(reason) {
          // The batch may be waiting in our outbox for a sign-in, which Codex notices only on a restart.
          readiness.recheck();
          attempt.waiting(reason);
        },
      }),
    blockedReason: () => target.blockedReason?.(),
    diagnose: () => target.diagnose(),
    dispose: () => target.dispose(),
  };
}

function createByKind(owner: TargetOwner, services: TargetServices): DeliveryTarget {
  const { target, folder } = owner;
  switch (target.kind) {
    case 'conversation':
      return new ConversationTarget(services.conversations, target.conversationId);
    case 'work':
      return new JobTarget(target, owner, services);
    case 'thread':
      return new ThreadTarget({ server: target.server, threadId: target.threadId, folder }, services.servers);
  }
}
