import fc from 'fast-check';
import assert from 'node:assert/strict';
import * as words from '../../../../src/shared/recurrence-text';

const SEEDED = { seed: 5, numRuns: 200 };
const local = (text: string) => new Date(text).getTime();

function assertParses<T>(parse: (typed: string) => T, expected: Record<string, T>, refused: string[]): void {
  for (const [typed, value] of Object.entries(expected)) assert.equal(parse(typed), value, typed);
  for (const typed of refused) assert.equal(parse(typed), undefined, typed);
}

describe('what people type for a timetable', () => {
  const zone = process.env.TZ;
  before(() => (process.env.TZ = 'America/New_York'));
  after(() => (zone === undefined ? delete process.env.TZ : (process.env.TZ = zone)));

  it('is read as a time of day', () => {
    const morning = { '9:05': '09:05', ' 09.05 ': '09:05', '9 a.m.': '09:00', '09:00:00': '09:00' };
    const others = {
      '5:30\u202fPM': '17:30',
      '5 P.M': '17:00',
      '12am': '00:00',
      Noon: '12:00',
      midnight: '00:00',
    };
    assertParses(words.parseTime, { ...morning, ...others }, ['24:00', '13pm', '9:60', '9:00:30', '']);
  });

  it('is read as an interval, but never months as minutes', () => {
    const single = {
      '15': 15,
      '2H': 120,
      '1 day': 1440,
      '2w': 20_160,
      '120s': 2,
      '5 MIN': 5,
      '5 Minutes': 5,
    };
    const mixed = {
      '1h30m': 90,
      '1H30M': 90,
      '1h30': 90,
      '1.5h': 90,
      '1 hour and 30 minutes': 90,
      '1d 2h': 1560,
    };
    const refused = [
      '1M',
      '6 M',
      '1M2d',
      '1mo',
      '1 month',
      '0m',
      '30s',
      '90s',
      '366d',
      '30m1h',
      '1d2',
      '-5m',
      'h',
      '',
    ];
    assertParses(words.parseInterval, { ...single, ...mixed, 'every hour': 60 }, refused);
  });

  it('is read as a moment', () => {
    const expected = {
      '13:00': local('2027-02-01T13:00'),
      '9 a.m.': local('2027-02-02T09:00'),
      'tomorrow at 1pm': local('2027-02-02T13:00'),
      'in 1h30m': local('2027-02-01T13:30'),
      '2027-03-01T8:00': local('2027-03-01T08:00'),
      '2027-03-01 08:00:30': local('2027-03-01T08:00:30'),
      '2030-01-31': local('2030-01-31T00:00'),
      '2030-01-31 9 p.m.': local('2030-01-31T21:00'),
      '2030-01-31T09:00+02': Date.UTC(2030, 0, 31, 7),
      '2030-01-31 09:00:00 -0530': Date.UTC(2030, 0, 31, 14, 30),
    };
    const refused = ['2027-02-30 09:00', '2027-02-30T09:00Z', '2027-13-01', '01/02/2027 09:00', 'in 1M', ''];
    assertParses((typed) => words.parseDateTime(typed, local('2027-02-01T12:00')), expected, refused);
  });

  it('may be whatever Wheelhouse has printed', () => {
    const intervals = fc.property(fc.integer({ min: 1, max: words.MAX_INTERVAL_MINUTES }), (minutes) => {
      assert.equal(words.parseInterval(words.formatInterval(minutes)), minutes);
      assert.equal(words.parseInterval(words.describeRecurrence({ kind: 'interval', minutes })), minutes);
    });
    const moments = fc.property(fc.integer({ min: 1e12, max: 4e12 }), (at) => {
      const text = words.formatDateTime(at);
      assert.equal(words.parseDateTime(new Date(at).toISOString(), 0), at);
      assert.equal(words.formatDateTime(words.parseDateTime(text, 0)!), text);
    });
    fc.assert(intervals, SEEDED);
    fc.assert(moments, SEEDED);
  });
});
