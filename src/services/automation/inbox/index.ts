export { createInbox } from './create-inbox';
export type { Inbox } from './inbox';
export { InboxMarkers } from './inbox-markers';
export { isMaskedUrl, maskUrl, NotifyUrlFile, parseNotifyUrl } from './notify-url';
