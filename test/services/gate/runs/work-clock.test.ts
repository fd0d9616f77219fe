import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { WorkClock } from '../../../../src/services/gate/runs/state/work-clock';

describe('the clock of a time limit', () => {
  afterEach(() => mock.reset());

  it('reaches the limit only by the time that it runs', () => {
    mock.timers.enable({ apis: ['setTimeout', 'Date'] });
    mock.method(performance, 'now', () => Date.now());
    const onReached = mock.fn();
    const clock = new WorkClock({ ms: 100, onReached });
    for (const [isRunning, ms] of [
      [true, 60],
      [false, 5000],
      [true, 20],
      [true, 19],
    ] as const) {
      clock.setRunning(isRunning);
      mock.timers.tick(ms);
    }
    assert.deepEqual([clock.elapsedMs, onReached.mock.callCount()], [99, 0]);
    mock.timers.tick(1);
    assert.equal(onReached.mock.callCount(), 1);
  });
});
