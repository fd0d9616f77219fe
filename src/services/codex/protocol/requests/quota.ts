import type { Quota, QuotaWindow } from '../../../../shared/accounts';
import type { Disposable } from '../../../platform/events';
import type { v2 } from '../generated';
import type { Connection } from '../rpc/connection';

/** Codex also reports limits that apply to a single model. */
const GENERAL_LIMIT = 'codex';

/** Works only for a ChatGPT login. */
export async function readQuota(connection: Connection): Promise<Quota> {
  const readAt = Date.now();
  const { rateLimits, ordinaryUsageAllowed } = await connection.request('account/rateLimits/read', {});
  return { windows: toQuotaWindows(rateLimits), blocked: ordinaryUsageAllowed === false, readAt };
}

/** Reports the quota updates that come with the model's replies. */
export function onQuota(connection: Connection, listener: (quota: Quota) => void): Disposable {
  return connection.onNotification(({ method, params }) => {
    if (method !== 'account/rateLimits/updated') return;
    const windows = toQuotaWindows(params.rateLimits);
    if (windows.length > 0 && (params.rateLimits.limitId ?? GENERAL_LIMIT) === GENERAL_LIMIT)
      listener({ windows, blocked: false, readAt: Date.now() });
  });
}

function toQuotaWindows({ primary, secondary }: v2.RateLimitSnapshot): QuotaWindow[] {
  return [primary, secondary]
    .filter((window) => window !== null)
    .map(({ usedPercent, windowDurationMins, resetsAt }) => ({
      remainingPercent: Math.max(0, 100 - usedPercent),
      minutes: windowDurationMins ?? undefined,
      resetsAt: resetsAt ? resetsAt * 1000 : undefined,
    }));
}
