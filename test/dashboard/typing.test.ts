import { expect, test } from '@jest/globals';
import { joinDurations, splitDurations } from '../../dashboard/src/text/durations.ts';
import { parseNumber } from '../../dashboard/src/text/numbers.ts';
import { parseDuration } from '../../src/base/duration.ts';

test.each([
  ['en-US', '1,000', 1000],
  ['en-US', ' 1,234,567.5 ', 1_234_567.5],
  ['en-US', '1 000', 1000],
  ['en-US', '1.125', 1.125],
  ['en-US', '.5', 0.5],
  ['en-US', '1e-7', 1e-7],
  ['de-DE', '0,5', 0.5],
  ['de-DE', '0,125', 0.125],
  ['de-DE', '0.5', 0.5],
  ['fr-FR', '1\u202f000,5', 1000.5],
])('in %s, "%s" is the number %d', (locale, text, number) => {
  expect(parseNumber(text, locale)).toBe(number);
});

test.each([
  ['en-US', '1,5'],
  ['en-US', '0,500'],
  ['en-US', '1k'],
  ['en-US', '0x10'],
  ['en-US', '1 2'],
  ['en-US', '1e999'],
  ['en-US', ''],
  ['de-DE', '1,000'],
  ['de-DE', '1.000'],
])('in %s, "%s" is not taken for a number', (locale, text) => {
  expect(parseNumber(text, locale)).toBeUndefined();
});

test.each([
  ['30s 2m 10m 1h', ['30s', '2m', '10m', '1h']],
  ['30s,2m, 10m,', ['30s', '2m', '10m']],
  ['30 seconds 2 minutes', ['30 seconds', '2 minutes']],
  ['30s 2m, 1h30m', ['30s', '2m', '1h30m']],
  ['5m, 1h 30m, 1 day 2 hours', ['5m', '1h 30m', '1 day 2 hours']],
  ['12h 12h, 1d', ['12h', '12h', '1d']],
  [' ', []],
])('"%s" is the list %j', (text, list) => {
  expect(splitDurations(text)).toEqual(list);
});

test.each([[['1h 30m']], [['30s 2m', '1 hour 5 minutes', '5s']]])('%j is shown as text that means the same', (list) => {
  expect(splitDurations(joinDurations(list)).map(parseDuration)).toEqual(list.map(parseDuration));
});
