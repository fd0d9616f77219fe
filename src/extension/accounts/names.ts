import type { Accounts } from '../../services/codex/accounts/api';
import { Questions } from '../ui/questions';

/** `id` is that of the account whose name it is to be. */
export function askForName(
  accounts: Accounts,
  title: string,
  value: string,
  id?: string,
): Promise<string | undefined> {
  return new Questions(title).text({
    prompt: 'The name that the picker shows.',
    value,
    validate(name) {
      if (name === '') return 'Give it a name.';
      return isTaken(accounts, name, id) ? 'Another account has that name.' : undefined;
    },
  });
}

/** "Ollama", or else "Ollama 2". */
export function freeName(accounts: Accounts, wanted: string): string {
  let name = wanted;
  for (let number = 2; isTaken(accounts, name); number++) name = `${wanted} ${number}`;
  return name;
}

function isTaken({ state }: Accounts, name: string, id?: string): boolean {
  return state.accounts.some((other) => other.id !== id && other.name.toLowerCase() === name.toLowerCase());
}
