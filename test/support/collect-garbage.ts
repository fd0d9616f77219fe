import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

setFlagsFromString('--expose-gc');
const gc = runInNewContext('gc') as () => void;

export async function collectGarbage(): Promise<void> {
  // A weak reference keeps its target until the current task ends, and finalizers run in a later one.
  for (let pass = 0; pass < 2; pass++) await setImmediate().then(() => gc());
}
