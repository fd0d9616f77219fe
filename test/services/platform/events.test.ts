import assert from 'node:assert/strict';
import { Emitter, logListenerErrors } from '../../../src/services/platform/events';

describe('an event', () => {
  it('sends the exception of a listener to the log, and still calls the other listeners', () => {
    const [errors, received]: string[][] = [[], []];
    const logging = logListenerErrors({
      info() {},
      warn() {},
      error: (message) => void errors.push(message),
    });
    const emitter = new Emitter<string>();
    emitter.event(() => assert.fail('broken'));
    emitter.event((value) => received.push(value));
    emitter.fire('one');
    logging.dispose();

    assert.deepEqual(received, ['one']);
    assert.equal(errors.length, 1);
    assert.match(errors[0], /A listener failed: .*broken/);
  });
});
