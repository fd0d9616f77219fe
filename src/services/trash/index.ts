export { ConversationDependents, type DependentList } from './conversation-dependents';
export { HomeTransfers } from './home-transfers';
export { Trash, type TransferResult, type TrashEntry } from './trash';
export { TrashStore } from './trash-store';
