import type { Codex } from '../../codex/setup';
import type { ExternalServers } from '../../external-servers';
import type { FromPlatform } from '../../platform/platform';
import type { CodexReadiness } from './codex-readiness';
import { ConversationTarget } from './conversation-target';
import { JobTarget, type JobTargetServices } from './job-target';
import type { DeliveryTarget, TargetOwner } from './target';
import { ThreadTarget } from './thread-target';

interface TargetServices extends JobTargetServices {
  readonly servers: ExternalServers;
}

/** What both monitors and schedules are built from. */
export interface AutomationParts
  extends TargetServices, FromPlatform<'label' | 'data' | 'database' | 'leases' | 'peers' | 'log'> {
  readonly codex: Codex;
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
    blockedReason: target.blockedReason?.bind(target),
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
