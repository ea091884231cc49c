import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { unguarded } from '../../src/filters/json-schema/guard.ts';
import { linearPattern, parsePattern } from '../../src/filters/json-schema/pattern.ts';

const ATOMS = [
  ...['a', 'b', '.', '😀', 'é', '-', '/', '\\d', '\\D', '\\w', '\\W', '\\s', '\\S', '\\n', '\\cJ', '\\0', '\\x41'],
  ...['\\u00e9', '\\u{1F600}', '\\ud83d\\ude00', '\\_', '\\a', '\\z', '\\Q', '[]', '[^]', '[\\b]', '[[:alpha:]]'],
  ...['[^a\\S]', '[\\w-.]', '[\\ud800-\\udfff]', '[^😀]', '\\p{L}', '\\P{Lu}', '[^\\p{Script=Greek}a]', '\\p{Emoji}'],
];
const CHARACTERS = [...'abzAQ_1-/:]éα😀 \n\r\b\v\0\x07\u00a0\u2028\ufeff\ud83d'];

const { source } = fc.letrec<{ source: string; term: string }>((tie) => ({
  source: fc.array(tie('term'), { maxLength: 3 }).map((terms) => terms.join('')),
  term: fc.oneof(
    { maxDepth: 2 },
    fc
      .tuple(fc.constantFrom(...ATOMS), fc.constantFrom('', '', '*', '+?', '{0}', '{2}', '{1,2}', '{2,}'))
      .map((parts) => parts.join('')),
    fc.constantFrom('^', '$', '\\b', '(?<=a)', '(?<!\\w)b'),
    fc
      .tuple(tie('source'), tie('source'), fc.constantFrom('', '*', '?', '{2}'))
      .map(([a, b, count]) => `(${a}|${b})${count}`),
  ),
}));
const texts = fc.array(fc.string({ unit: fc.constantFrom(...CHARACTERS), maxLength: 4 }), {
  minLength: 30,
  maxLength: 30,
});

test('a pattern matches what JavaScript matches', () => {
  fc.assert(
    fc.property(source, fc.boolean(), texts, (body, isAnchored, samples) => {
      const regExp = parsePattern(isAnchored ? `^${body}$` : body);
      const pattern = linearPattern(regExp, unguarded);
      expect(samples.filter((text) => pattern.test(text))).toEqual(samples.filter((text) => regExp.test(text)));
    }),
    { numRuns: 2000, seed: 1 },
  );
});

test.each([
  ['^a{1001}$', 'a', [1000, 1001, 1002]],
  ['^.{1,4096}$', 'a', [0, 1, 1000, 1001, 1002, 2001, 4096, 4097]],
  ['^a{2000,}$', 'a', [1999, 2000, 5000]],
  ['^([a-z]{1,63}\\.){2,127}$', 'abc.', [1, 2, 16, 17, 18, 127, 128]],
  ['^[\\s\\S]{0,65535}$', 'a', [65_535, 65_536]],
])('the counts of %s hold, although RE2 stops at 1,000', (given, unit, counts) => {
  const regExp = parsePattern(given);
  const pattern = linearPattern(regExp, unguarded);
  expect(counts.filter((n) => pattern.test(unit.repeat(n)))).toEqual(counts.filter((n) => regExp.test(unit.repeat(n))));
});
