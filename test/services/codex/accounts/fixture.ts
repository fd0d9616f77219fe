import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SecretStore } from '../../../../src/services/codex/accounts/api-key-store';
import type { ServicesOptions } from '../../../../src/services/create-services';
import { createChatFixture } from '../../../support/chat-fixture';
import { startProxy } from '../../../support/loopback-proxy';
import { senderOf, startChatGpt } from '../../../support/scripted-chatgpt';

export type AccountsFixture = Awaited<ReturnType<typeof createAccountsFixture>>;
export type Window = ReturnType<AccountsFixture['openWindow']>;

/** A machine whose default account is Ada's, behind a proxy that keeps Codex from all other hosts. */
export async function createAccountsFixture() {
  const fixture = await createChatFixture();
  const [chatGpt, proxy] = await Promise.all([startChatGpt(fixture), startProxy()]);
  Object.assign(fixture.env, chatGpt.env, { HTTPS_PROXY: proxy.url, NO_PROXY: '127.0.0.1' });
  chatGpt.logIn('ada');
  const stored = new Map<string, string>();
  const secrets: SecretStore = {
    get: async (name) => stored.get(name),
    store: async (name, value) => void stored.set(name, value),
    delete: async (name) => void stored.delete(name),
  };
  const logged: string[] = [];
  const record = (message: string) => void logged.push(message);
  const log = { info: record, warn: record, error: record };

  return {
    ...fixture,
    chatGpt,
    stored,
    logged,
    openWindow: (label?: string, extra?: Partial<ServicesOptions>) =>
      fixture.openWindow(label, { secrets, log, ...extra }),
    senders: () => fixture.model.requests.map(senderOf),
    /** The files in the user's home folder that hold this text, relative to the data folder. */
    filesWith(secret: string): string[] {
      return readdirSync(fixture.home, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ parentPath, name }) => join(parentPath, name))
        .filter((path) => readFileSync(path).includes(secret))
        .map((path) => path.slice(fixture.dataDir.length + 1));
    },
    async close() {
      await fixture.close();
      chatGpt.close();
      proxy.close();
    },
  };
}

export const accountIn = ({ accounts }: Window, id: string) =>
  accounts.state.accounts.find((each) => each.id === id)!;
