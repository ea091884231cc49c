import { expect, test } from '@jest/globals';
import { applyTransform, checkFilter, checkTransform } from '../../src/filters/index.ts';

const EVENT = { id: 'evt_1', type: 'order.paid', timestamp: '2026-05-01T10:00:00.000Z' };
const apply = (expression: string, payload = '{}') => applyTransform(expression, { ...EVENT, payload });

const UINT256 = String(2n ** 256n - 1n);

test.each([
  ['{"kind": event.type, "total": payload.n * 2}', '{"n":1.25}', '{"kind":"order.paid","total":2.5}'],
  ['event', '{}', JSON.stringify(EVENT)],
  ['payload', `{"a":9007199254740993,"b":[-${UINT256}]}`, `{"a":9007199254740993,"b":[-${UINT256}]}`],
  ['[payload.a + 1, string(payload.a)]', '{"a":9007199254740993}', '[9007199254740994,"9007199254740993"]'],
  [
    '[payload.a + payload.b, payload.b - payload.a]',
    '{"a":9007199254740993,"b":2}',
    '[9007199254740995,-9007199254740991]',
  ],
  ['payload.ms * 1000000 + 1', '{"ms":1777629600123}', '1777629600123000001'],
  ['payload.a * payload.a', '{"a":123456789012}', String(123456789012n ** 2n)],
  ['[payload.a * 3 / 2, payload.a * 0.5, double(payload.b) * 1000000 + 0.5]', '{"a":3,"b":1e15}', '[4.5,1.5,1e+21]'],
  ['payload', '["007","1e3","\\"\\u0000\\ud800","é😀"]', '["007","1e3","\\"\\u0000\\ud800","é😀"]'],
  ['payload', '{"constructor":1,"__proto__":{"a":[]}}', '{"constructor":1,"__proto__":{"a":[]}}'],
  ['{"b": 1, "2": {}, "constructor": 3, "__proto__": 4}', '{}', '{"b":1,"2":{},"constructor":3,"__proto__":4}'],
  ['{"a": payload.no.such, "b": [payload.none]}', '{}', '{"a":null,"b":[null]}'],
  ['payload.filter(l, l.n > 1).map(l, {l.sku: l.n})', '[{"sku":"a","n":1},{"sku":"b","n":2}]', '[{"b":2}]'],
  ['{"a": "Alpha"}[payload.k]', '{"k":"a"}', '"Alpha"'],
  ['payload.ok ? {"a": 1} : {"b": "c"}', '{}', '{"b":"c"}'],
  ['{"name": has(payload.name) ? payload.name : "nobody"}', '{}', '{"name":"nobody"}'],
  ['timestamp(payload)', '0', '"1970-01-01T00:00:00Z"'],
  ['int(timestamp(event.timestamp))', '{}', '1777629600'],
  ['[json(payload), json(payload.b)]', '{"a": [1]}', '["{\\"a\\":[1]}","null"]'],
  ['preview(payload, 100)', '{"a":[1],"b":{}}', JSON.stringify(JSON.stringify({ a: [1], b: {} }, null, 2))],
  ['preview(payload, 5)', '"abcdefgh"', '"\\"abc…"'],
  ['[payload.truncate(3), payload.truncate(4), payload.truncate(5)]', '"a😀bc"', '["a…","a😀…","a😀bc"]'],
  ['[payload.replace("a", "$&"), payload.replace("", "-")]', '"aba"', '["$&b$&","-a-b-a-"]'],
  ['[payload.join(", "), payload.join()]', '["a","b"]', '["a, b","ab"]'],
])('%s on %s gives %s', (expression, payload, body) => {
  expect(apply(expression, payload)).toEqual({ body, error: null });
});

test.each([
  ['payload.missing', '{}', 'It gives null'],
  ['"Total: " + payload.n', '{"n":1}', 'no such overload'],
  ['payload', '1e999', 'cannot hold the number Infinity'],
  ['b"a"', '{}', 'JSON can hold only'],
  ['{payload.n: 1}', '{"n":1}', 'keys of a map must be strings'],
  ['{payload: 1, payload: 2}', '"\\u0000"', 'the key "\ufffd" twice'],
  ['payload.join(",")', '[1]', 'join() needs strings'],
  ['payload.truncate(0)', '"a"', 'a length of at least 1'],
  ['[payload, payload, payload, payload]', `"${'a'.repeat(20_000)}"`, 'more than the 72772 characters'],
  ['payload.replace("a", payload)', `"${'a'.repeat(20_000)}"`, 'steps that this payload allows'],
  [
    'payload.l.map(a, json(payload.n) == "")',
    `{"n":${'9'.repeat(300)},"l":[${Array(200).fill(1)}]}`,
    'steps that this payload allows',
  ],
  [
    'payload.l.map(a, string(payload.n) == "")',
    `{"n":${'9'.repeat(300)},"l":[${Array(200).fill(1)}]}`,
    'steps that this payload allows',
  ],
  ['json(payload.map(a, payload))', JSON.stringify(Array(2000).fill(1)), 'steps that this payload allows'],
  ['payload.map(a, payload.map(b, {"a": a}))', JSON.stringify(Array(2000).fill(1)), 'steps that this payload allows'],
])('%s fails, and says why', (expression, payload, reason) => {
  expect(apply(expression, payload)).toEqual({ body: null, error: expect.stringContaining(reason) });
});

test('a transform is checked on saving, and a blank one is none', () => {
  expect(checkTransform('transform', ' payload\n')).toBe('payload');
  expect(checkTransform('transform', ' ')).toBeNull();
  expect(() => checkTransform('transform', '{"a": event.kind}')).toThrow(/^transform: No such key: kind/);
  expect(() => checkTransform('transform', 'duration("1s")')).toThrow('duration() is not available');
});

test('a filter gains nothing from a transform that was compiled before it', () => {
  checkTransform('transform', '{"a": 1}');
  expect(() => checkFilter('filter', '{"a": true}.a')).toThrow('Map literals are not available');
  expect(() => checkFilter('filter', 'payload.join() == ""')).toThrow('join() is not available');
});
