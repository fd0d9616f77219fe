import fc from 'fast-check';
import assert from 'node:assert/strict';
import {
  firstSlot,
  nextSlot,
  sinceAfterRun,
  clampSince,
} from '../../../../src/services/automation/schedules/slots';
import * as words from '../../../../src/shared/recurrence-text';
import { WEEKDAYS, type Recurrence } from '../../../../src/shared/schedules';

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const SEEDED = { seed: 5, numRuns: 40 };

/** The two days of 2027 on which each zone changes its clocks. Santiago skips midnight, and Lord Howe half an hour. */
const CHANGES = {
  'America/New_York': ['2027-03-14', '2027-11-07'],
  'Europe/Berlin': ['2027-03-28', '2027-10-31'],
  'America/Santiago': ['2027-04-04', '2027-09-05'],
  'Australia/Lord_Howe': ['2027-04-04', '2027-10-03'],
};

const clock = fc
  .tuple(fc.constantFrom(0, 1, 2, 3, 12, 23), fc.integer({ min: 0, max: 59 }))
  .map((parts) => parts.map((part) => String(part).padStart(2, '0')).join(':'));

/** The slots that fire up to `until`, if each run starts `lateBy` after its slot. */
function firings(when: Recurrence, since: number, until: number, lateBy = 0): number[] {
  const slot = nextSlot(when, since);
  if (slot === undefined || slot >= until) return [];
  assert.ok(slot > since);
  return [slot, ...firings(when, sinceAfterRun(when, slot, slot + lateBy), until, lateBy)];
}

const local = (text: string) => new Date(text).getTime();

describe('the slots of a schedule', () => {
  const zone = process.env.TZ;
  afterEach(() => (zone === undefined ? delete process.env.TZ : (process.env.TZ = zone)));

  for (const [name, days] of Object.entries(CHANGES)) {
    it(`fire once a day across both clock changes in ${name}`, () => {
      process.env.TZ = name;
      const property = fc.property(
        fc.constantFrom(...days),
        clock,
        fc.nat(70 * MINUTE),
        (day, time, lateBy) => {
          const noon = local(`${day}T12:00`);
          assert.notEqual(new Date(noon - DAY).getTimezoneOffset(), new Date(noon).getTimezoneOffset());
          const dates = [-2, -1, 0, 1, 2].map((shift) =>
            words.formatDateTime(noon + shift * DAY).slice(0, 10),
          );
          const fired = firings(
            { kind: 'daily', time },
            local(`${dates[0]}T00:00`) - 1,
            local(`${dates[4]}T23:59:30`),
            lateBy,
          );

          assert.deepEqual(
            fired.map((slot) => words.formatDateTime(slot).slice(0, 10)),
            dates,
          );
          fired.forEach((slot, index) => {
            const wanted = `${dates[index]} ${time}`;
            const exists = words.formatDateTime(local(wanted)) === wanted;
            if (exists) assert.equal(words.formatDateTime(slot), wanted);
            else assert.ok(slot <= local(wanted) && slot > local(wanted) - HOUR);
          });
        },
      );
      fc.assert(property, SEEDED);
    });
  }

  it('fall on the right days of the week', () => {
    const [monday, nextMonday] = [local('2027-02-01T00:00'), local('2027-02-08T00:00')];
    const datesOf = (when: Recurrence) =>
      firings(when, monday, nextMonday).map((slot) => new Date(slot).getDate());
    assert.deepEqual(datesOf({ kind: 'weekdays', time: '09:00' }), [1, 2, 3, 4, 5]);
    WEEKDAYS.forEach((weekday, index) =>
      assert.deepEqual(datesOf({ kind: 'weekly', weekday, time: '09:00' }), [index + 1]),
    );
    assert.deepEqual(datesOf({ kind: 'cron', expression: '0 9 * * sat,SUN' }), [6, 7]);
  });

  it('merge into one run however many were missed', () => {
    const recurrences = fc.oneof(
      fc.integer({ min: 1, max: 5000 }).map((minutes): Recurrence => ({ kind: 'interval', minutes })),
      clock.map((time): Recurrence => ({ kind: 'daily', time })),
      fc.constant<Recurrence>({ kind: 'cron', expression: '* * * * *' }),
    );
    const property = fc.property(recurrences, fc.nat(20 * DAY), (when, asleep) => {
      const slot = nextSlot(when, local('2027-02-01T00:00'))!;
      assert.ok(nextSlot(when, sinceAfterRun(when, slot, slot + asleep))! > slot + asleep);
    });
    fc.assert(property, SEEDED);
  });

  it('do not drift for an interval whose runs start a little late', () => {
    assert.deepEqual(firings({ kind: 'interval', minutes: 1 }, 0, 4 * MINUTE, 900), [
      MINUTE,
      2 * MINUTE,
      3 * MINUTE,
    ]);
  });

  it('are not repeated when the clock goes back, nor delayed by a clock that had been wrong', () => {
    const daily: Recurrence = { kind: 'daily', time: '09:00' };
    const ran = local('2027-02-01T09:00');
    assert.equal(nextSlot(daily, clampSince(daily, ran, ran - 2 * HOUR)), local('2027-02-02T09:00'));
    assert.equal(nextSlot(daily, clampSince(daily, ran + 400 * DAY, ran - HOUR)), ran);
    const interval: Recurrence = { kind: 'interval', minutes: 5 };
    assert.equal(nextSlot(interval, clampSince(interval, ran, ran - HOUR)), ran - HOUR + 5 * MINUTE);
  });

  it('are required: a schedule that would never run is refused', () => {
    const refused = (expression: string, message: RegExp) =>
      assert.throws(() => firstSlot({ kind: 'cron', expression }, Date.now()), {
        name: 'InputError',
        message,
      });
    refused('* * * * * *', /five fields/);
    refused('0 9:00 * * *', /five fields/);
    refused('61 * * * *', /minute: 61/);
    refused('0 0 31 2 *', /never comes/);
    assert.throws(() => firstSlot({ kind: 'once', at: 1 }, 2), /has passed/);
  });
});
