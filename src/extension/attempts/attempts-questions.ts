import * as vscode from 'vscode';
import type { AttemptsRequest } from '../../services/automation/attempts';
import type { Services } from '../../services/create-services';
import type { RunRequest } from '../../services/gate';
import { DEFAULT_PARALLEL_ATTEMPTS, MAX_ATTEMPTS, MIN_ATTEMPTS } from '../../shared/attempts';
import { count, formatNumber } from '../../shared/format';
import { escapeIcons } from '../ui/escape';
import { ifSet, separator, Wizard, type WizardField } from '../ui/wizard';

const TITLE = 'Several Attempts';
const DEFAULT_COUNT = 3;
const MAX_TOKENS = 1e12;
const MAX_MINUTES = 14 * 24 * 60;

const ask = new Wizard(TITLE);

/** One list, in which Enter starts with the defaults and every other row changes a setting. */
export function askAttempts(services: Services, request: RunRequest): Promise<AttemptsRequest | undefined> {
  const show = (draft: AttemptsRequest): Promise<AttemptsRequest | undefined> =>
    ask.pick<AttemptsRequest>('Start, or choose what to change', [
      {
        label: `$(play) Start ${draft.count} Attempts`,
        detail: 'Each works in a worktree of its own and uses tokens. The gate ranks those that pass.',
        choose: () => draft,
      },
      separator(),
      ...fieldsOf(services, draft).map(({ icon, name, value, change }) => ({
        label: `$(${icon}) ${name}`,
        description: escapeIcons(value),
        choose: async () => show((await change()) ?? draft),
      })),
    ]);
  return show({ ...request, count: DEFAULT_COUNT });
}

function fieldsOf(services: Services, draft: AttemptsRequest): WizardField<AttemptsRequest>[] {
  const { models = [], limits = {}, parallel = DEFAULT_PARALLEL_ATTEMPTS } = draft;
  const { tokens = 0, totalSeconds = 0 } = limits;
  const [minutes, atOnce] = [Math.ceil(totalSeconds / 60), Math.min(parallel, draft.count)];
  return [
    {
      icon: 'layers',
      name: 'Attempts',
      value: String(draft.count),
      change: async () =>
        ifSet(
          await ask.wholeNumber(
            'How many attempts?',
            draft.count,
            Math.max(MIN_ATTEMPTS, models.length),
            MAX_ATTEMPTS,
          ),
          (amount) => ({ ...draft, count: amount }),
        ),
    },
    {
      icon: 'sparkle',
      name: 'Models',
      value: models.join(', ') || (draft.model ?? 'As Codex is configured'),
      change: async () =>
        ifSet(await askModels(services, models), (picked) => ({
          ...draft,
          models: picked,
          count: Math.max(draft.count, picked.length),
          // The chat's effort was chosen for its own model, and another may not have it.
          effort: picked.length > 0 ? undefined : draft.effort,
        })),
    },
    {
      icon: 'split-horizontal',
      name: 'At once',
      value: String(atOnce),
      change: async () =>
        ifSet(await ask.wholeNumber('How many may run at once?', atOnce, 1, MAX_ATTEMPTS), (amount) => ({
          ...draft,
          parallel: amount,
        })),
    },
    {
      icon: 'dashboard',
      name: 'Tokens for all',
      value: tokens ? formatNumber(tokens) : 'No limit',
      change: async () =>
        ifSet(
          await ask.wholeNumber(
            'How many tokens may all attempts use together? 0 is no limit.',
            tokens,
            0,
            MAX_TOKENS,
          ),
          (amount) => ({ ...draft, limits: { ...limits, tokens: amount || undefined } }),
        ),
    },
    {
      icon: 'watch',
      name: 'Time for all',
      value: minutes ? count(minutes, 'minute') : 'No limit',
      change: async () =>
        ifSet(
          await ask.wholeNumber(
            'After how many minutes do all attempts stop? 0 is no limit.',
            minutes,
            0,
            MAX_MINUTES,
          ),
          (amount) => ({ ...draft, limits: { ...limits, totalSeconds: amount * 60 || undefined } }),
        ),
    },
  ];
}

async function askModels({ codex }: Services, current: readonly string[]): Promise<string[] | undefined> {
  const items = codex.setup
    .settled()
    .then(({ models }) =>
      models.map(({ id }) => ({ id, label: escapeIcons(id), picked: current.includes(id) })),
    );
  const placeHolder = `The attempts take these models in turn. Pick up to ${MAX_ATTEMPTS}.`;
  const options = { title: TITLE, placeHolder, canPickMany: true, ignoreFocusOut: true } as const;
  return (await vscode.window.showQuickPick(items, options))?.slice(0, MAX_ATTEMPTS).map(({ id }) => id);
}
