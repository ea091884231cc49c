import { setImmediate } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { CommitQueue } from '../../../src/queue/publishing/commit-queue.ts';

const MB = 1024 * 1024;

function heldQueue() {
  const commits: { tenantIds: string[]; end(): void }[] = [];
  const queue = new CommitQueue(
    (items) => new Promise((end) => commits.push({ tenantIds: items.map(({ tenantId }) => tenantId), end })),
  );
  const add = async (tenantIds: string, weight: number) => {
    for (const tenantId of tenantIds) queue.add({ tenantId, weight });
    await setImmediate();
  };
  return { commits, add, started: () => commits.map(({ tenantIds }) => tenantIds.join('')) };
}

test('what arrives together shares a commit, with one from each tenant in rotation', async () => {
  const { add, started } = heldQueue();
  await add('aaaaabc', MB / 2);
  expect(started()).toEqual(['abca', 'aaa']);
});

test("a tenant's backlog leaves a commit free for the others", async () => {
  const { add, started, commits } = heldQueue();
  await add('aaaaaaaa', MB);
  await add('b', 1);
  expect(started()).toEqual(['aa', 'aa', 'b']);
  commits[0].end();
  await setImmediate();
  expect(started()).toEqual(['aa', 'aa', 'b', 'aa']);
});

test('a large publication commits alone, and those of many tenants leave a commit free for small ones', async () => {
  const { add, started } = heldQueue();
  await add('abc', 10 * MB);
  await add('d', 1);
  expect(started()).toEqual(['a', 'b', 'd']);
});
