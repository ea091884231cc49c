import { describe, expect, test } from '@jest/globals';
import { checkFilter, Subject } from '../../src/filters/filter.ts';

const payload = `{
  "total": 150, "price": 1.5, "id": 9007199254740993, "note": "no. 12345678901234567890", "paid": true, "void": null,
  "constructor": "x", "tags": ["a", "b"], "items": [{"sku": "x", "n": 2}, {"n": 1}], "at": "2027-01-01T00:00:00Z",
  "tiny": 0.12345678901234567890, "customer": {"plan": {"name": "pro"}}
}`;

const judge = (expression: string, json = payload) =>
  new Subject({ type: 'order.paid', payload: json }).judge(checkFilter('filter', expression)!);

test.each([
  'event.type.startsWith("order.") && payload.paid',
  'payload.total == 150 && payload.total == 150.0 && payload.total in [1, 150] && payload.total > 149.5',
  'payload.total * 2 == 300 && payload.total / 4 == 37.5 && payload.total % 2 == 0 && 1 + payload.price == 2.5',
  'string(payload.total) == "150" && payload.tiny < 0.2',
  'payload.id == 9007199254740993 && payload.id != 9007199254740992 && payload.id - 1 == 9007199254740992',
  'payload.note == "no. 12345678901234567890"',
  'payload["constructor"] == "x" && payload.customer.plan.name == "pro"',
  '"a" in payload.tags && payload.tags == ["a", "b"] && payload.tags[1] == "b" && "plan" in payload.customer',
  'payload.items.exists(item, item.sku == "x") && payload.items.map(item, item.n) == [2, 1]',
  'size(payload.items.filter(item, item.n > 1)) == 1 && payload.items.exists_one(item, item.n == 1)',
  'payload.note.matches(r"(?i)^NO\\. \\d+$")',
  'timestamp(payload.at) > timestamp("2020-01-01T00:00:00Z")',
  'has(payload.customer.plan) && has(payload.paid) ? payload.total > 1 : false',
  'payload.gone == null && payload.gone.deeper != "x" && payload.tags[9] == null && payload.gone in [null]',
  '!payload.gone && !has(payload.gone.deeper)',
])('matches: %s', (expression) => {
  expect(judge(expression)).toEqual({ matches: true, error: null });
});

test.each([
  'payload.total < 100',
  'payload.total == "150"',
  'payload.id == 9007199254740992',
  'payload.note.matches("^\\\\d")',
  'payload.gone',
  'payload.gone.deeper > 1',
  'payload.gone + 1 > 0 || size(payload.gone) > 0',
  'payload.gone.startsWith("a") || payload.gone.matches("a") || "a" in payload.gone',
  'payload.gone.exists(x, x == 1)',
  'payload.items.all(item, item.sku.startsWith("x"))',
  'payload.toString != null',
])('does not match: %s', (expression) => {
  expect(judge(expression)).toEqual({ matches: false, error: null });
});

test.each(['null', '12', '"text"', '[]'])('the payload %s has no fields', (json) => {
  expect(judge('payload.total > 1', json)).toEqual({ matches: false, error: null });
});

test.each([
  ['payload.note > 1', 'no such overload'],
  ['payload.total', 'neither true nor false'],
  ['int(payload.note) == 1', 'cannot convert'],
])('%s cannot decide, and says why', (expression, error) => {
  expect(judge(expression)).toEqual({ matches: false, error: expect.stringContaining(error) });
});

test.each([
  ['payload.total = 1', 'at character 15'],
  ['data.total > 1', 'Unknown variable: data'],
  ['event.kind == "a"', 'No such key: kind'],
  ['1 + 1', 'not true or false'],
  ['payload.a.matches("(?=a)")', 'error parsing regexp'],
  ['payload.a.matches(payload.b)', 'in quotes'],
  ['payload.a.matches("a{999}")', 'too large'],
  [`payload.a.matches("(${'ab'.repeat(140)}){1000}")`, 'too large'],
  [`payload.a.matches("(?i)${'[b-\u{1e942}]'.repeat(20)}")`, 'too large'],
  [`payload.a.matches("${'a'.repeat(301)}")`, '300 characters'],
  ['cel.bind(a, 1, a == 1)', 'bind() is not available'],
  ['duration(payload.a) > duration("1s")', 'duration() is not available'],
  [`${'('.repeat(500)}true${')'.repeat(500)}`, 'maxDepth'],
  ['x'.repeat(2001), 'at most 2000'],
])('refusal %# names the field and the cause', (expression, cause) => {
  expect(() => checkFilter('filter', expression)).toThrow(/^filter: /);
  expect(() => checkFilter('filter', expression)).toThrow(cause);
});

describe('cost', () => {
  const large = JSON.stringify({ list: Array(100_000).fill(1), text: `${'a'.repeat(400_000)}!` });

  test.each([
    'payload.list.exists(a, payload.list.exists(b, a > b))',
    'payload.list.map(a, payload.list.map(b, b)) == []',
    'payload.list.exists(a, 2 in payload.list)',
    'payload.list.exists(a, payload.text.contains("b"))',
    'payload.text.substring(1).contains(payload.text.substring(200000))',
    'payload.text.matches("(a+)+$")',
  ])('%s runs out of steps', (expression) => {
    expect(judge(expression, large)).toEqual({ matches: false, error: expect.stringContaining('steps') });
  });

  test('a pattern that would backtrack for years gives its answer', () => {
    expect(judge('payload.matches("^(a+)+$")', `"${'a'.repeat(200)}!"`)).toEqual({ matches: false, error: null });
  });

  test('nested loops that pass once over a megabyte are within the limit', () => {
    const order = { lines: Array(10).fill({ sku: 'SKU-0001', quantity: 1, note: 'a fairly ordinary line' }) };
    const orders = JSON.stringify(Array(1500).fill(order));
    const verdict = judge('payload.exists(order, order.lines.exists(line, line.sku == "other"))', orders);
    expect(verdict).toEqual({ matches: false, error: null });
  });
});
