import { expect, test } from '@jest/globals';
import { ADMIN_KEY } from '../support/keys.ts';
import { runCli } from '../support/process.ts';
import { useService } from '../support/service.ts';
import { useScratch } from './support.ts';

const service = useService({ limits: { batchEvents: 200 } });
const { folder } = useScratch();
const cli = (args: string[], input?: string) =>
  runCli(args, { env: { HOOKWRIGHT_URL: service.url, HOOKWRIGHT_KEY: ADMIN_KEY }, cwd: folder, input });

test('exported events that are published again reach an ordered webhook in their first order', async () => {
  const numbers = Array.from({ length: 600 }, (_, n) => n);
  const events = numbers.map((n) => ({ payload: String(n), orderingKey: `key-${n % 6}` }));
  for (const from of [0, 200, 400]) await service.api.publishMany('source', events.slice(from, from + 200));
  const hook = await service.hook(200, { tenantId: 'copy', ordered: true, format: 'RAW' });

  const { stdout } = await cli(['export', 'events', '--tenant', 'source']);
  expect(await cli(['publish', '--file', '-'], stdout.replaceAll('"source"', '"copy"'))).toMatchObject({ code: 0 });

  const received = (await hook.received(600)).map(({ body }) => Number(body));
  const byKey = (all: number[]) => all.toSorted((one, other) => (one % 6) - (other % 6));
  expect(byKey(received)).toEqual(byKey(numbers));
});
