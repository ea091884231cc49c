import { describe, expect, test } from '@jest/globals';
import { DEFAULT_LIMITS } from '../../src/base/limits.ts';
import { checkFilter, Subject } from '../../src/filters/filter.ts';

const judgeJson = (expression: string, payload: string) =>
  new Subject({ type: 'order.updated', payload }).judge(checkFilter('filter', expression)!);
const judge = (expression: string, payload: unknown) => judgeJson(expression, JSON.stringify(payload));

const MATCH = { matches: true, error: null };
const undecided = (cause: string) => ({ matches: false, error: expect.stringContaining(cause) });

describe('timestamp', () => {
  test.each([
    ['2026-05-01T10:00:00.123456+00:00', '2026-05-01T10:00:00.123456Z'],
    ['2026-05-01T10:00:00.123456789012-07:30', '2026-05-01T17:30:00.123456789Z'],
    ['2026-05-01t10:00:00.5z', '2026-05-01T10:00:00.5Z'],
    ['2026-05-01 00:00:00+02:00', '2026-04-30T22:00:00Z'],
    ['2026-05-01T10:00:00-00:00', '2026-05-01T10:00:00Z'],
    ['2026-05-01T10:00:00+0530', '2026-05-01T04:30:00Z'],
    ['2026-05-01 10:00:00.25+02', '2026-05-01T08:00:00.25Z'],
    ['2016-12-31T23:59:60Z', '2017-01-01T00:00:00Z'],
    ['0001-01-01T00:00:00Z', '0001-01-01T00:00:00Z'],
    ['2024-02-29T10:00Z', '2024-02-29T10:00:00Z'],
    [1_000_000_000, '2001-09-09T01:46:40Z'],
  ])('reads %s as %s', (given, utc) => {
    expect(judge('string(timestamp(payload[0])) == payload[1]', [given, utc])).toEqual(MATCH);
  });

  test.each([
    ['2026-05-01T10:00:00.123456', 'no zone'],
    ['2026-05-01T10:00:00', 'no zone'],
    ['2026-05-01', 'no zone'],
    ['2026-02-30T10:00:00Z', 'RFC 3339'],
    ['2026-13-01T10:00:00Z', 'RFC 3339'],
    ['2026-05-01T24:00:00Z', 'RFC 3339'],
    ['May 1, 2026 10:00:00 AM', 'RFC 3339'],
    [1_777_000_000_000, 'in seconds'],
  ])('cannot decide on %s', (given, cause) => {
    expect(judge('timestamp(payload) > timestamp(0)', given)).toEqual(undecided(cause));
  });

  test('times differ by a nanosecond', () => {
    const [a, b] = ['timestamp(payload)', 'timestamp("2026-05-01T10:00:00.000000001Z")'];
    const expression = `${a} < ${b} && ${a} != ${b} && !(${a} in [${b}]) && ${b} in [${b}]`;
    expect(judge(expression, '2026-05-01T10:00:00Z')).toEqual(MATCH);
  });

  test('a time with no zone in the filter itself is refused', () => {
    expect(() => checkFilter('filter', 'timestamp(payload) > timestamp("2026-05-01")')).toThrow(/^filter: .*no zone/);
  });
});

test.each([
  ['payload.lowerAscii() == "Éa\u212a"', 'ÉA\u212a'],
  ['payload.upperAscii() == "STRAßEé"', 'straßeé'],
  ['payload.lowerAscii() == "ab" && payload.upperAscii() == "AB"', 'aB'],
  ['payload.substring(1, 3) == "a😀" && payload.substring(3) == "b" && payload.substring(4) == ""', '😀a😀b'],
  ['size(payload) == 2 && payload.split("") == ["😀", "a"]', '😀a'],
  ['payload.text.substring(payload.from) == "c"', { text: 'abc', from: 2 }],
  [
    'payload.split(",", 2) == ["a", "b,c"] && payload.split(",", 0) == [] && size(payload.split(",", -1)) == 3',
    'a,b,c',
  ],
  ['payload.trim() == "\ufeffa"', '\u0085 \ufeffa\u3000\n'],
  ['payload.trim() == ""', ' \t'],
  ['payload > "\ufffd" && payload >= payload && "a" < "ab"', '😀'],
  ['int(payload[0]) == -12 && int(payload[1]) == 7 && int(payload[2]) == -1', ['-12', '+007', -1.9]],
  ['int(payload) == 9223372036854775807', '9223372036854775807'],
  ['int(timestamp(payload)) == -1 && int(3u) == 3', '1969-12-31T23:59:59.5Z'],
  ['double(payload[0]) == 1500.0 && double(payload[1]) == 0.5 && double(payload[2]) < 0.0', ['1.5e3', '.5', '-inf']],
  ['"1" in payload && !(1 in payload) && !("toString" in payload) && !has(payload.toString)', { 1: true }],
  ['payload.exists(key, key == "b") && size(payload) == 2', { a: 1, b: 2 }],
])('%s', (expression, payload) => {
  expect(judge(expression, payload)).toEqual(MATCH);
});

test.each([
  ...['', ' 1', '0b11', '0X1f', '1.5'].map((text) => ['int(payload) == 0', text, 'cannot convert']),
  ...['', '0x10', '0b1', '1e999'].map((text) => ['double(payload) == 0.0', text, 'cannot convert']),
  ['int(payload) == 0', '9223372036854775808', 'range'],
  ['int(double(payload)) == 0', '1e99', 'range'],
  ['payload.substring(2) == ""', '😀', 'out of range'],
  ['payload.substring(-1) == ""', 'a', 'out of range'],
  ['payload.substring(2, 1) == ""', 'abc', 'before the start'],
])('%s cannot decide on "%s"', (expression, payload, cause) => {
  expect(judge(expression!, payload)).toEqual(undecided(cause!));
});

test('fields with names that JavaScript gives every object are ordinary', () => {
  const payload = '{"a": {"__proto__": {}}, "b": {"x": {}}, "c": {"\\u0063onstructor": 1}}';
  expect(judgeJson('payload.a != payload.b && size(payload.c) == 1 && payload.c.constructor == 1', payload)).toEqual(
    MATCH,
  );
});

describe('the documented examples decide on a payload of the largest size', () => {
  const order = (line: object, last = line) => {
    const count = Math.floor((DEFAULT_LIMITS.payloadBytes - 200) / (JSON.stringify(line).length + 1));
    const lines = [...Array(count).fill(line), last];
    return { total: 101, currency: 'EUR', changes: { status: 'paid' }, lines };
  };
  const hasBook = 'payload.lines.exists(line, line.sku.matches(r"^BOOK-\\d+$"))';

  test.each([{ sku: 'A' }, { sku: 'BOOK-1234567x' }, { sku: `BOOK-${'1'.repeat(60)}x`, quantity: 1 }, { id: 1 }])(
    'of lines such as %j',
    (line) => {
      expect(judge(hasBook, order(line))).toEqual({ matches: false, error: null });
      expect(judge(hasBook, order(line, { sku: 'BOOK-1' }))).toEqual(MATCH);
    },
  );

  test.each([
    'payload.total > 100 && payload.currency in ["EUR", "USD"]',
    'event.type != "order.updated" || "status" in payload.changes',
  ])('%s', (expression) => {
    expect(judge(expression, order({ sku: 'A' }))).toEqual(MATCH);
  });
});

test.each([2000, 20_000, 100_000])('a search for a few words decides on a text of %d characters', (length) => {
  const body = `${'word '.repeat(length / 5)}ASAP`;
  expect(judge('payload.body.matches("(?i)urgent|asap|critical")', { body })).toEqual(MATCH);
});
