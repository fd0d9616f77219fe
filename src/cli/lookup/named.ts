import { InputError } from '../../services/platform/input-error';

interface Named {
  readonly id: string;
  readonly name: string;
}

/** By its id, or by its name in any letter case. A name that several have is refused. */
export function findNamed<T extends Named>(all: readonly T[], typed: string, plural: string): T | undefined {
  const wanted = typed.trim().toLowerCase();
  const byId = all.find(({ id }) => id === wanted);
  if (byId) return byId;
  const named = all.filter(({ name }) => name.toLowerCase() === wanted);
  if (named.length <= 1) return named[0];
  const ids = named.map(({ id }) => id).join(', ');
  throw new InputError(`Several ${plural} have that name. Give an id: ${ids}.`);
}
