export { tryProposal, type TrialOptions } from './try-proposal';
