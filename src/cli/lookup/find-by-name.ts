import { InputError } from '../../services/platform/input-error';
import type { Account, AccountsState } from '../../shared/accounts';
import { oneLine } from '../output/terminal';

interface Named {
  readonly id: string;
  readonly name: string;
}

/** Ignores letter case. Throws if several items have that name. */
export function findByName<T extends Named>(all: readonly T[], typed: string, plural: string): T | undefined {
  const wanted = typed.trim().toLowerCase();
  const byId = all.find(({ id }) => id === wanted);
  if (byId) return byId;
  const named = all.filter(({ name }) => name.toLowerCase() === wanted);
  if (named.length <= 1) return named[0];
  const ids = named.map(({ id }) => id).join(', ');
  throw new InputError(`Several ${plural} have that name. Give an id: ${ids}.`);
}

export function findAccount({ accounts }: AccountsState, typed: string): Account {
  const found = findByName(accounts, typed, 'accounts');
  if (found) return found;
  const names = accounts.map(({ name }) => oneLine(name)).join(', ');
  throw new InputError(`There is no such account. There are: ${names}.`);
}
