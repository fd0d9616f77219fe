import type { Accounts } from '../../services/codex/accounts';
import { Wizard } from '../ui/wizard';

/** When renaming, pass the account's `id`, so that its own name does not count as taken. */
export function askAccountName(
  accounts: Accounts,
  title: string,
  value: string,
  id?: string,
): Promise<string | undefined> {
  return new Wizard(title).text({
    prompt: 'The name that the picker shows.',
    value,
    validate(name) {
      if (name === '') return 'Give it a name.';
      return isTaken(accounts, name, id) ? 'Another account has that name.' : undefined;
    },
  });
}

/** Returns "Ollama", or "Ollama 2" if that is taken. */
export function uniqueName(accounts: Accounts, wanted: string): string {
  let name = wanted;
  for (let number = 2; isTaken(accounts, name); number++) name = `${wanted} ${number}`;
  return name;
}

function isTaken({ state }: Accounts, name: string, id?: string): boolean {
  return state.accounts.some((other) => other.id !== id && other.name.toLowerCase() === name.toLowerCase());
}
