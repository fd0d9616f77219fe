import assert from 'node:assert/strict';
import { Emitter, logListenerErrors, type Disposable } from '../../../src/services/platform/events';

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

  it('ends only the subscription that is disposed of, even of the same listener', () => {
    const received: string[] = [];
    const listener = (value: string) => received.push(value);
    const emitter = new Emitter<string>();
    const subscriptions: Disposable[] = [];
    emitter.event(listener, undefined, subscriptions);
    emitter.event(listener);
    emitter.fire('both');
    subscriptions[0].dispose();
    emitter.fire('one');
    emitter.dispose();
    emitter.fire('none');

    assert.deepEqual(received, ['both', 'both', 'one']);
  });
});
