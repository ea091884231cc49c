import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from '@jest/globals';

test('schema.graphql and the types of the client are current', async () => {
  await expect(promisify(execFile)('npm', ['run', '--silent', 'schema', '--', '--check'])).resolves.toBeDefined();
}, 60_000);

test('the client loads no server code, and nothing that only Node has', async () => {
  const dist = join(process.env.TEST_PACKAGE, 'dist');
  const files = new Set([join(dist, 'client/index.js')]);
  const packages = new Set();
  for (const file of files) {
    for (const [, name] of (await readFile(file, 'utf8')).matchAll(/(?:from |import\(?\s*)['"]([^'"]+)['"]/g)) {
      if (name.startsWith('.')) files.add(join(dirname(file), name));
      else packages.add(name);
    }
  }
  const paths = [...files].map((file) => relative(dist, file));
  expect(paths.filter((path) => !path.startsWith('client/'))).toEqual(['base/errors.js']);
  // Bundlers for the browser replace `ws` with a stub, which is never reached there.
  expect([...packages].sort()).toEqual(['graphql-ws', 'ws']);
});
