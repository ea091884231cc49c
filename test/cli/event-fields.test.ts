import { expect, test } from '@jest/globals';
import { Event } from '../../src/entities/event.ts';
import { ADMIN_KEY } from '../support/keys.ts';
import { runCli } from '../support/process.ts';
import { useService } from '../support/service.ts';
import { useScratch } from './support.ts';

const service = useService();
const { folder } = useScratch();
const cli = (args: string[], input?: string) =>
  runCli(args, { env: { HOOKWRIGHT_URL: service.url, HOOKWRIGHT_KEY: ADMIN_KEY }, cwd: folder, input });
const eventsOf = (tenantId: string) => service.deps.db.orm.find(Event, { where: { tenantId }, order: { id: 'ASC' } });
const traceparent = `00-${'1a'.repeat(16)}-${'2b'.repeat(8)}-01`;

test('flags give an event its message id, channels and trace, and an export carries the first two', async () => {
  const flags = ['--message-id', 'm', '--channel', 'a,b', '--channel', 'c', '--traceparent', traceparent];
  expect(await cli(['publish', 'a', '{}', '--tenant', 'source', ...flags])).toMatchObject({ code: 0 });
  expect(await eventsOf('source')).toMatchObject([{ messageId: 'm', channels: ['a,b', 'c'], traceparent }]);

  const { stdout } = await cli(['export', 'events', '--tenant', 'source']);
  expect(await cli(['publish', '--file', '-'], stdout.replaceAll('"source"', '"copy"'))).toMatchObject({ code: 0 });
  expect(await eventsOf('copy')).toMatchObject([{ messageId: 'm', channels: ['a,b', 'c'] }]);
});

test("a line's own fields come before the flags', and its message id keeps any later run from repeating it", async () => {
  const lines =
    '{"type":"a","payload":1,"messageId":9007199254740993}\n{"type":"a","payload":2,"messageId":"n","channels":["us"]}';
  const args = ['publish', '--file', '-', '--tenant', 'lines', '--channel', 'eu'];
  await cli(args, lines);
  expect((await cli(args, lines)).stdout).toContain('Skipped 2 events');
  expect(await eventsOf('lines')).toMatchObject([
    { messageId: '9007199254740993', channels: ['eu'] },
    { messageId: 'n', channels: ['us'] },
  ]);
  expect((await cli(args, '{"type":"a","payload":1,"channels":"eu"}')).stderr).toContain(
    'Line 1 of standard input has "channels" that are not a list',
  );
});
