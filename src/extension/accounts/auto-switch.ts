import type { Accounts } from '../../services/codex/accounts';
import type { Account, AutoSwitch, SwitchRules } from '../../shared/accounts';
import { escapeIcons } from '../ui/escape';
import { ifSet, separator, Wizard, type PickItem } from '../ui/wizard';
import { accountItem, requireAccount } from './account-item';

const TITLE = 'Automatic Switching';
const PLACEHOLDER = 'Choose what to change. Each change applies at once, in every window.';
const MAX_PRIORITY = 1000;
const MODES = {
  sequential: { label: 'Sequential', detail: 'Uses one account until it runs low.' },
  concurrent: {
    label: 'Concurrent',
    detail: 'Spreads conversations over the accounts, and keeps each on its own.',
  },
} as const;

type SetThreshold = (change: { thresholdPercent: number }) => void;

const ask = new Wizard(TITLE);
const onOrOff = (on: boolean): string => (on ? 'On' : 'Off');

/** An item of the settings list. It resolves with true, which reopens the list, even if the change was cancelled. */
function settingItem(label: string, value: string, change: () => unknown): PickItem<boolean> {
  return { label, description: escapeIcons(value), choose: () => Promise.resolve(change()).then(() => true) };
}

async function editUntilDone(wizard: Wizard, items: () => PickItem<boolean>[]): Promise<void> {
  const done = { label: '$(check) Done', choose: () => false };
  while (await wizard.pick(PLACEHOLDER, [done, separator(), ...items()]));
}

export function configureAutoSwitch(accounts: Accounts): Promise<void> {
  return editUntilDone(ask, () => [
    ...generalSettings(accounts),
    separator('ChatGPT accounts'),
    ...accounts.state.accounts
      .filter(({ kind, chatGpt }) => kind === 'chatgpt' || chatGpt)
      .map((account) =>
        settingItem(accountItem(account).label, describeRules(account.rules), () =>
          editUntilDone(new Wizard(`${TITLE}: ${account.name}`), () =>
            ruleSettings(accounts, requireAccount(accounts, account.id)),
          ),
        ),
      ),
  ]);
}

function generalSettings(accounts: Accounts): PickItem<boolean>[] {
  const { enabled, onExhaustion, thresholdPercent, mode, fallbackId } = accounts.state.autoSwitch;
  const set = (change: Partial<AutoSwitch>): void => accounts.setAutoSwitch(change);
  const fallbacks = accounts.state.accounts.filter(({ kind }) => kind === 'provider' || kind === 'apiKey');
  return [
    settingItem('$(arrow-swap) Switch automatically', onOrOff(enabled), () => set({ enabled: !enabled })),
    settingItem('$(run-below) Switch when an account runs out', onOrOff(onExhaustion), () =>
      set({ onExhaustion: !onExhaustion }),
    ),
    settingItem('$(dashboard) Leave an account below', `${thresholdPercent}%`, () =>
      askForThreshold('any account', thresholdPercent, set),
    ),
    settingItem('$(list-ordered) Mode', MODES[mode].label, () =>
      ask.pick('How should the accounts be used?', [
        { ...MODES.sequential, choose: () => set({ mode: 'sequential' }) },
        { ...MODES.concurrent, choose: () => set({ mode: 'concurrent' }) },
      ]),
    ),
    settingItem('$(server) Fallback', fallbacks.find(({ id }) => id === fallbackId)?.name ?? 'None', () =>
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

function ruleSettings(accounts: Accounts, { id, rules }: Account): PickItem<boolean>[] {
  const { member, priority, thresholdPercent } = rules;
  const set = (change: Partial<SwitchRules>): void => accounts.setRules(id, change);
  return [
    settingItem('$(arrow-swap) Takes part', member ? 'Yes' : 'No', () => set({ member: !member })),
    settingItem('$(list-ordered) Priority', String(priority), async () =>
      ifSet(await ask.wholeNumber('The lower number goes first.', priority, 0, MAX_PRIORITY), (number) =>
        set({ priority: number }),
      ),
    ),
    settingItem('$(dashboard) Leave it below', `${thresholdPercent}%`, () =>
      askForThreshold('this account', thresholdPercent, set),
    ),
  ];
}

async function askForThreshold(subject: string, value: number, set: SetThreshold): Promise<void> {
  const prompt = `Leave ${subject} when less than this percentage of its quota remains.`;
  ifSet(await ask.wholeNumber(prompt, value, 0, 100), (thresholdPercent) => set({ thresholdPercent }));
}

function describeRules({ member, priority, thresholdPercent }: SwitchRules): string {
  if (!member) return 'Does not take part';
  return `Priority ${priority}${thresholdPercent > 0 ? `, left below ${thresholdPercent}%` : ''}`;
}
