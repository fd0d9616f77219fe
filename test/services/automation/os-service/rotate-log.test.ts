import assert from 'node:assert/strict';
import { closeSync, openSync, readFileSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { keepLogSmall } from '../../../../src/services/automation/os-service/rotate-log';
import { poll } from '../../../support/poll';
import { tempDir } from '../../../support/temp';

describe('the service’s log', () => {
  it('moves to a second file once it is too large, while it stays open for appending', async () => {
    const log = join(tempDir(), 'wheelhouse.log');
    const stop = new AbortController();
    const rotating = keepLogSmall(log, stop.signal, 10);
    const file = openSync(log, 'a');
    for (const size of [5_000_002, 5_000_001]) {
      writeSync(file, 'x'.repeat(size));
      await poll('the rotation', () => statSync(log).size === 0);
      assert.equal(statSync(`${log}.1`).size, size);
    }
    writeSync(file, 'Later\n');
    closeSync(file);
    stop.abort();
    await rotating;
    assert.equal(readFileSync(log, 'utf8'), 'Later\n');
  });
});
