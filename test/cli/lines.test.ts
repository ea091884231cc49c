import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { parseEventLine } from '../../src/base/event-lines.ts';
import { safe, table } from '../../src/cli/shared/output.ts';
import { markerLine, parseBackup } from '../../src/db/backup/format.ts';

const seed = 5;
const space = fc.constantFrom('', ' ', '\t ');

test('a payload is cut from its line exactly as it is written', () => {
  const payloads = fc.json({ stringUnit: fc.constantFrom(...'"\\{}[],: a') }).filter((json) => !json.startsWith('"'));
  fc.assert(
    fc.property(payloads, fc.string(), space, fc.boolean(), (payload, orderingKey, _, isFirst) => {
      const others = `"type"${_}:"a",${_}"orderingKey":${JSON.stringify(orderingKey)}`;
      const member = `${_}"payload"${_}:${_}${payload}${_}`;
      const line = isFirst ? `{${member},${others}}` : `{${others},${member}}`;
      expect(parseEventLine(line)).toEqual({ type: 'a', orderingKey, payload });
    }),
    { seed, numRuns: 300 },
  );
});

test('a tenant that is written as a number keeps its digits', () => {
  expect(parseEventLine('{"type":"a","payload":1,"tenantId":9007199254740993}').tenantId).toBe('9007199254740993');
});

test.each([
  ['{"type":"a","payload":1,"tenant_id":"x"}', 'unknown field "tenant_id"'],
  ['{"type":"a","payload":1,"payload":2}', '"payload" twice'],
  ['{"type":["a"],"payload":1}', '"type" that is not text'],
  ['{"id":1}', 'name the type (before --file'],
  ['{}\r{}', 'End each line with LF or CRLF'],
  ['null', 'is not an object'],
  ['[', 'one whole JSON value on each line'],
])('%s is refused', (line, message) => {
  expect(() => parseEventLine(line)).toThrow(message);
});

test("users' text cannot command the terminal or forge a row, and JSON keeps its meaning", () => {
  const text = 'a\x1b[2J\x07\r\u009b\u202e\nb';
  expect(table([text], { name: (name) => name })).toBe('NAME\na\\u001b[2J\\u0007 \\u009b\\u202e b');
  expect(JSON.parse(safe(JSON.stringify({ text }, null, 2)))).toEqual({ text });
});

test('a backup reads the same wherever its chunks end', async () => {
  const markers = [{ format: 'hookwright-backup-1' }, { table: 'a' }, { table: 'é' }, { sequences: {} }];
  const rows = '\\\\.\n\n\\N\té\n';
  const bytes = Buffer.from(
    markers
      .map(markerLine)
      .with(2, rows + markerLine(markers[2]))
      .join(''),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(bytes.length)), async (cuts) => {
      const ends = [...cuts.sort((a, b) => a - b), bytes.length];
      const items = [];
      for await (const item of parseBackup(ends.map((end, i) => bytes.subarray(ends[i - 1] ?? 0, end))))
        items.push(item);
      expect(items.filter((item) => !Buffer.isBuffer(item))).toEqual(markers);
      expect(Buffer.concat(items.slice(2, -2)).toString()).toBe(rows);
    }),
    { seed },
  );
});
