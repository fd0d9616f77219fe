import type { Accounts } from '../../services/codex/accounts/api';
import type { Account, AutoSwitch, SwitchRules } from '../../shared/accounts';
import { plainLabel } from '../ui/plain-text';
import { given, Questions, separator, type Choice } from '../ui/questions';
import { accountItem, accountWithId } from './account-item';

const TITLE = 'Automatic Switching';
const APPLIES = 'Choose what to change. Each change applies at once, in every window.';
const MAX_PRIORITY = 1000;
const MODES = {
  sequential: { label: 'Sequential', detail: 'Uses one account until it runs low.' },
  concurrent: {
    label: 'Concurrent',
    detail: 'Spreads conversations over the accounts, and keeps each on its own.',
  },
} as const;

const ask = new Questions(TITLE);
const onOrOff = (on: boolean): string => (on ? 'On' : 'Off');

/** An item of the settings list. It resolves with true, which reopens the list, even if the change was cancelled. */
function setting(label: string, value: string, change: () => unknown): Choice<boolean> {
  return { label, description: plainLabel(value), choose: () => Promise.resolve(change()).then(() => true) };
}

async function untilDone(questions: Questions, lines: () => Choice<boolean>[]): Promise<void> {
  const done = { label: '$(check) Done', choose: () => false };
  while (await questions.pick(APPLIES, [done, separator(), ...lines()]));
}

export function configureAutoSwitch(accounts: Accounts): Promise<void> {
  return untilDone(ask, () => [
    ...generalSettings(accounts),
    separator('ChatGPT accounts'),
    ...accounts.state.accounts
      .filter(({ kind, chatGpt }) => kind === 'chatgpt' || chatGpt)
      .map((account) =>
        setting(accountItem(account).label, describeRules(account.rules), () =>
          untilDone(new Questions(`${TITLE}: ${account.name}`), () =>
            ruleSettings(accounts, accountWithId(accounts, account.id)),
          ),
        ),
      ),
  ]);
}

function generalSettings(accounts: Accounts): Choice<boolean>[] {
  const { enabled, onExhaustion, thresholdPercent, mode, fallbackId } = accounts.state.autoSwitch;
  const set = (change: Partial<AutoSwitch>): void => accounts.setAutoSwitch(change);
  const fallbacks = accounts.state.accounts.filter(({ kind }) => kind === 'provider' || kind === 'apiKey');
  return [
    setting('$(arrow-swap) Switch automatically', onOrOff(enabled), () => set({ enabled: !enabled })),
    setting('$(run-below) Switch when an account runs out', onOrOff(onExhaustion), () =>
      set({ onExhaustion: !onExhaustion }),
    ),
    setting('$(dashboard) Leave an account below', `${thresholdPercent}%`, async () =>
      given(await askForThreshold('any account', thresholdPercent), (percent) =>
        set({ thresholdPercent: percent }),
      ),
    ),
    setting('$(list-ordered) Mode', MODES[mode].label, () =>
      ask.pick('How should the accounts be used?', [
        { ...MODES.sequential, choose: () => set({ mode: 'sequential' }) },
        { ...MODES.concurrent, choose: () => set({ mode: 'concurrent' }) },
      ]),
    ),
    setting('$(server) Fallback', fallbacks.find(({ id }) => id === fallbackId)?.name ?? 'None', () =>
      ask.pick('Which provider or API key takes over when no account has quota?', [
        { label: '$(circle-slash) None', choose: () => set({ fallbackId: undefined }) },
        ...fallbacks.map((account) => ({
          ...accountItem(account),
          choose: () => set({ fallbackId: account.id }),
        })),
      ]),
    ),
  ];
}

function ruleSettings(accounts: Accounts, { id, rules }: Account): Choice<boolean>[] {
  const { member, priority, thresholdPercent } = rules;
  const set = (change: Partial<SwitchRules>): void => accounts.setRules(id, change);
  return [
    setting('$(arrow-swap) Takes part', member ? 'Yes' : 'No', () => set({ member: !member })),
    setting('$(list-ordered) Priority', String(priority), async () =>
      given(await ask.wholeNumber('The lower number goes first.', priority, 0, MAX_PRIORITY), (number) =>
        set({ priority: number }),
      ),
    ),
    setting('$(dashboard) Leave it below', `${thresholdPercent}%`, async () =>
      given(await askForThreshold('this account', thresholdPercent), (percent) =>
        set({ thresholdPercent: percent }),
      ),
    ),
  ];
}

function askForThreshold(subject: string, value: number): Promise<number | undefined> {
  return ask.wholeNumber(
    `Leave ${subject} when less than this percentage of its quota remains.`,
    value,
    0,
    100,
  );
}

function describeRules({ member, priority, thresholdPercent }: SwitchRules): string {
  if (!member) return 'Does not take part';
  return `Priority ${priority}${thresholdPercent > 0 ? `, left below ${thresholdPercent}%` : ''}`;
}
