// Run by .ci/install-check in an application that has installed the package, and uses it only as such an application can.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { defineConfig } from 'hookwright';
import { Hookwright } from 'hookwright/client';
import * as outbox from 'hookwright/outbox';

const BIN = 'node_modules/.bin/hookwright';
const PAYLOAD = '{"id":9007199254740993}';
const options = { env: { PATH: process.env.PATH, PORT: '0' }, timeout: 180_000 };
const children = [];

function start(...args) {
  const child = spawn(BIN, args, options);
  child.stderr.pipe(process.stderr);
  children.unshift({ child, closed: once(child, 'close') });
  return child;
}

/** A function that gives the group of the next line that matches. */
function reader(stream) {
  const lines = createInterface(stream)[Symbol.asyncIterator]();
  return async (pattern) => {
    for (let line; !(line = await lines.next()).done;) {
      if (pattern.test(line.value)) return pattern.exec(line.value)[1];
    }
    throw new Error(`The command ended without printing ${pattern}`);
  };
}

try {
  assert.equal(typeof defineConfig, 'function');
  assert.notDeepEqual(Object.keys(outbox), []);
  execFileSync(BIN, ['init'], options);
  const fromService = reader(start('serve', '--dev').stdout);
  const url = await fromService(/running at (\S+)/);
  const key = await fromService(/^Admin key.*: (\S+)/);
  assert.match(await (await fetch(url)).text(), /<script/, 'The dashboard is in the package');

  const listen = start('listen', '--json');
  const received = reader(listen.stdout);
  await reader(listen.stderr)(/(Listening)/);
  const { event } = await new Hookwright({ url, key }).publish({ type: 'order.created', payload: PAYLOAD });
  const { id, isVerified, body } = JSON.parse(await received(/(.+)/));
  assert.deepEqual([id, isVerified, body.includes(PAYLOAD)], [event.id, true, true]);
  console.log(`Delivered and verified ${id}`);
} finally {
  for (const { child, closed } of children) {
    child.kill();
    const [code] = await closed;
    if (code !== 0) process.exitCode = 1;
  }
}
