import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { curlOf } from '../../dashboard/src/text/curl.ts';
import { formatTime, withLocalTimes } from '../../dashboard/src/text/format.ts';
import { indentJson } from '../../dashboard/src/text/indent.ts';

test('indenting changes nothing but the white space between tokens', () => {
  expect(indentJson('{"a":1.10,"a":[ ],"b":[1e400,"x\\", {y}\\\\"]}')).toBe(
    '{\n  "a": 1.10,\n  "a": [ ],\n  "b": [\n    1e400,\n    "x\\", {y}\\\\"\n  ]\n}',
  );
  expect(indentJson('<html>')).toBeNull();
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 4 }), (value) => {
      expect(indentJson(JSON.stringify(value))).toBe(JSON.stringify(value, null, 2));
    }),
    { seed: 1 },
  );
});

test('a megabyte of escapes is indented', () => {
  const text = JSON.stringify('\n'.repeat(500_000));
  expect(indentJson(text)).toBe(text);
});

test.each([
  `{"a":"it's $(echo run) \`echo run\` $HOME !! 100% \\n \\u0041 é 🎉"}`,
  '-1',
  '@file',
  '{\r\n\t"a":"\u007f\u009b\u202e1"}\n',
])('a shell hands curl exactly the request, case %#', async (body) => {
  const url = `https://example.com/a'b?c=$(echo run)&d[1]=;`;
  const value = `'; echo run; '`;
  const headers = [
    { name: 'x-note', value },
    { name: 'content-length', value: '1' },
  ];
  const command = curlOf({ url, headers, body });
  expect(command).not.toMatch(/[^\P{Cc}\n]/u);
  const recorder = `curl() { printf '%s\\n' "$@"; cat; }`;
  const { stdout } = await promisify(execFile)('sh', ['-c', `${recorder}; ${command}`]);
  expect(stdout).toBe(
    ['--globoff', '--url', url, '--header', `x-note: ${value}`, '--data-binary', '@-', body].join('\n'),
  );
});

test("the times in a server's sentence become local", () => {
  const [from, to] = ['2027-01-02T03:04:05.678Z', '2027-01-03T00:00:00Z'];
  expect(withLocalTimes(`Held from ${from} to ${to}.`)).toBe(`Held from ${formatTime(from)} to ${formatTime(to)}.`);
});
