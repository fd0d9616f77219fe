export { CodexReadiness, needsOurCodex, type ReadinessState } from './codex-readiness';
export { createTarget, type AutomationParts } from './create-target';
export type { DeliveryAttempt, DeliveryReceipt, DeliveryTarget, EventBatch, TargetOwner } from './target';
