export { CodexReadiness, needsOurCodex, type ReadinessState } from './codex-readiness';
export { createTarget, type TargetServices } from './create-target';
export type {
  DeliveryAttempt,
  DeliveryReceipt,
  DeliveryTarget,
  EventBatch,
  TargetOwner,
} from './delivery-target';
