export { ChatSession, type ChatPort } from './chat-session';
export { TurnFinishedNotifier } from './turn-finished-notifier';
