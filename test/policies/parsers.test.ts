import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { formatDuration, parseDuration } from '../../src/base/duration.ts';
import { checkEventPattern, checkEventType, compilePatterns, patternToLike } from '../../src/base/event-types.ts';

describe('a duration', () => {
  test.each([
    ['500ms', 500],
    [' 30 S\n', 30_000],
    ['2\u00a0minutes', 120_000],
    ['1h30m', 5_400_000],
    ['1 hour, 30 min', 5_400_000],
    ['1.5h', 5_400_000],
    ['7d', 604_800_000],
    ['1w', 604_800_000],
  ])('%j is %i ms', (text, ms) => expect(parseDuration(text)).toBe(ms));

  test.each([
    ['30', 'needs a unit'],
    ['-5s', 'is negative'],
    ['1M', 'is ambiguous'],
    ['1 month', 'count days'],
    ['5 parsecs', 'unknown unit "parsecs"'],
    ['99999d', 'too long'],
    ['1s'.repeat(100), 'at most 100 characters'],
    ...['', 'abc 5s', '1h30', '1,5h', '1h -5m', '5s!'].map((text) => [text, 'is not a duration']),
  ])('%j is refused: %s', (text, cause) => expect(() => parseDuration(text)).toThrow(cause));

  test('reads back as it was printed', () => {
    expect(formatDuration(93_784_005)).toBe('1d 2h 3m 4s 5ms');
    const property = fc.property(fc.nat(), (ms) => parseDuration(formatDuration(ms)) === ms);
    fc.assert(property, { seed: 1 });
  });

  test('of any text is whole milliseconds or a refusal that quotes it', () => {
    const property = fc.property(fc.string({ unit: fc.constantFrom(...'019. ,-smhdMe') }), (text) => {
      try {
        return Number.isSafeInteger(parseDuration(text)) && parseDuration(text) >= 0;
      } catch (error) {
        return error.message.startsWith(`"${text.trim()}"`);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

describe('event types', () => {
  test('are trimmed', () => {
    expect([checkEventType('type', ' a.b\n'), checkEventPattern('type', ' a.* ')]).toEqual(['a.b', 'a.*']);
  });

  test.each([
    [' ', 'is empty'],
    ['a b', 'contains a space'],
    ['a\r\nb', 'contains the character U+000D'],
    ['a\u200b', 'contains the character U+200B'],
    ['a.*', 'contains "*"'],
    ['a'.repeat(256), 'has 256 characters'],
  ])('mistake %# is refused by name', (type, cause) => {
    expect(() => checkEventType('type', type)).toThrow(`type: ${cause}`);
  });

  test('that are operational match only a pattern that names them', () => {
    const patterns = ['*', '*.failing', 'hookwright*', 'hookwright.*', 'hookwright.webhook.failing'];
    const matches = patterns.map((pattern) => compilePatterns([pattern])('hookwright.webhook.failing'));
    expect(matches).toEqual([false, false, false, true, true]);
  });

  test('match a pattern exactly when its regular expression does', () => {
    const text = (characters) => fc.string({ unit: fc.constantFrom(...characters), maxLength: 6 });
    const property = fc.property(text('ab**'), text('ab'), (pattern, type) => {
      return compilePatterns([pattern])(type) === new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(type);
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  test('are matched against many wildcards without backtracking', () => {
    expect(compilePatterns([`${'*a'.repeat(120)}*b*`])('a'.repeat(255))).toBe(false);
  });

  test('become LIKE patterns with only * as a wildcard', () => {
    expect(patternToLike('a_b%c\\.**')).toBe('a\\_b\\%c\\\\.%');
  });
});
