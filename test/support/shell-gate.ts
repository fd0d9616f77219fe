import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from './temp';

/** Put `command` in a shell command, which then prints `says` over and over until `open` is called. */
export function shellGate(says = '') {
  const flag = join(tempDir(), 'open');
  return {
    command: `until [ -e '${flag}' ]; do echo ${says}; sleep 0.05; done`,
    open: () => writeFileSync(flag, ''),
  };
}
