import { messageOf } from '../../../shared/errors';
import type { InboxItem } from '../../../shared/inbox';
import { InputError } from '../../platform/input-error';
import type { Log } from '../../platform/log';
import type { InboxStore } from './inbox-store';
import { notificationText } from './notification-text';
import type { NotifyUrlFile } from './notify-url';
import { postNotification, type PostFailure } from './post-notification';

/** An item that ends by itself at once, such as a result that becomes its branch, is not worth a message. */
const SETTLE_MS = 2000;
/** Longer than a request can take. */
const CLAIM_MS = 30_000;
const RETRY_DELAYS_MS = [2000, 30_000, 300_000];
const MAX_RETRY_AFTER_MS = 3_600_000;
const TEST_MESSAGE = 'This is a test. Wheelhouse will send a line here for each new item in its inbox.';

export interface NotifierParts {
  readonly store: InboxStore;
  readonly url: NotifyUrlFile;
  /** The environment with the proxy's settings. */
  readonly proxyEnv: () => NodeJS.ProcessEnv;
  readonly maskSecrets: (text: string) => string;
  readonly log: Log;
}

/** Tells the URL of each new item. Any process may do so, and a claim in the database decides which. */
export class InboxNotifier {
  constructor(private readonly parts: NotifierParts) {}

  /** When to send an item that is first seen now. Never, without a URL, so that setting one sends nothing old. */
  firstTryAt(): number | undefined {
    return this.parts.url.read() && Date.now() + SETTLE_MS;
  }

  /** Sends, in one message, those of the items that are due. It makes one try, and stores when the next is due. */
  async send(items: readonly InboxItem[]): Promise<void> {
    const { store, maskSecrets, log } = this.parts;
    const ids = items.map(({ id }) => id);
    const claimed = store.claim(ids, Date.now() + CLAIM_MS);
    if (claimed.length === 0) return;
    const url = this.parts.url.read();
    const due = items.filter((item) => claimed.some(({ id }) => id === item.id));
    const failure = url && (await this.post(url, notificationText(due, maskSecrets)));
    if (failure) log.warn(`The inbox’s notification was not sent. ${failure.message}`);
    const asked = Math.min(failure?.retryAfterMs ?? 0, MAX_RETRY_AFTER_MS);
    for (const { id, tries } of claimed) {
      const delay = failure?.canRetry ? RETRY_DELAYS_MS[tries - 1] : undefined;
      store.setNotifyAt(id, delay && Date.now() + Math.max(delay, asked));
    }
  }

  /** Throws, with the cause, unless the server takes the message. */
  async sendTest(): Promise<void> {
    const url = this.parts.url.read();
    if (!url) throw new InputError('No URL to notify is set.');
    const failure = await this.post(url, TEST_MESSAGE);
    if (failure) throw new Error(`The test message was not sent. ${failure.message}`);
  }

  private async post(url: URL, text: string): Promise<PostFailure | undefined> {
    try {
      return await postNotification(url, text, this.parts.proxyEnv());
    } catch (error) {
      // A setting is wrong, such as the proxy's address.
      return { message: messageOf(error), canRetry: false };
    }
  }
}
