import { randomUUID } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { query } from '../support/database.ts';
import { ADMIN_KEY } from '../support/keys.ts';
import { runCli } from '../support/process.ts';
import { useService } from '../support/service.ts';
import { eventually, until } from '../support/until.ts';
import { jsonLines, useScratch } from './support.ts';

const service = useService({ limits: { batchEvents: 400 } });
const { folder, start } = useScratch();
const env = () => ({ HOOKWRIGHT_URL: service.url, HOOKWRIGHT_KEY: ADMIN_KEY });
const cli = (args: string[], input?: string | Buffer) => runCli(args, { env: env(), cwd: folder, input });

async function payloadsOf(tenantId: string) {
  const rows = await query(
    service.databaseUrl,
    'select payload from hookwright.event where tenant_id = $1 order by id',
    [tenantId],
  );
  return rows.map(({ payload }) => payload);
}

describe('publish --file', () => {
  const line = (payload: string) => `{"type":"a.b","payload":${payload}}`;

  test('keeps payloads byte for byte through a byte order mark, CRLF and blank lines, and reads an export', async () => {
    const [tenant, copy] = [randomUUID(), randomUUID()];
    const payloads = ['{ "id": 9007199254740993, "a": 1.0 }', '["}\\"", "é🙂\u2028"]', 'null'];
    const input = `\ufeff${payloads.map(line).join('\r\n \r\n')}`;
    expect(await cli(['publish', '--file', '-', '--tenant', tenant], input)).toMatchObject({ code: 0 });
    expect(await payloadsOf(tenant)).toEqual(payloads);

    await cli(['export', 'events', '--tenant', tenant, '--since', '1h', '--output', 'events.jsonl']);
    const exported = await readFile(join(folder, 'events.jsonl'), 'utf8');
    await cli(['publish', '--file', '-'], exported.replaceAll(tenant, copy));
    expect(await payloadsOf(copy)).toEqual(payloads);
  });

  test('stops at a bad line, says what was published, and goes on without duplicates once it is mended', async () => {
    const tenant = randomUUID();
    const payloads = Array.from({ length: 1500 }, (_, n) => `{"n":${n}}`);
    const lines = payloads.map(line);
    const publish = (text: string[], ...args) =>
      cli(['publish', '--file', '-', '--tenant', tenant, ...args], text.join('\n'));

    const refused = await publish(lines.with(1100, '{"type":"a b","payload":{}}').with(1200, '{oops'));
    expect(refused.code).toBe(1);
    expect(refused.stderr).toMatch(/Line 1101 of standard input was refused: type: .*\nEverything up to line 1100 is/);
    expect(await payloadsOf(tenant)).toEqual(payloads.slice(0, 1100));

    const run = /--run (\w+):/.exec(refused.stderr)[1];
    const malformed = await publish(lines.with(1200, '{oops'), '--run', run);
    expect(malformed.stderr).toMatch(/Line 1201 of standard input is not JSON.*\nEverything up to line 1200 is/);
    const mended = await publish(['', ...lines], '--run', run, '--json');
    expect(JSON.parse(mended.stdout)).toMatchObject({ published: 300, duplicates: 1200, isComplete: true });
    expect(await payloadsOf(tenant)).toEqual(payloads);
  });

  test('refuses bytes that are not UTF-8 instead of replacing them', async () => {
    const tenant = randomUUID();
    const result = await cli(['publish', 'a.b', '--file', '-', '--tenant', tenant], Buffer.from('1\n"é"\n', 'latin1'));
    expect(result.stderr).toContain('Line 2 of standard input is not UTF-8');
    expect(await payloadsOf(tenant)).toEqual(['1']);
  });
});

test('listen fails on request and then verifies, tail shows it, and the webhook goes when it stops', async () => {
  const tenant = randomUUID();
  const [listen, tail] = await Promise.all([
    start(['listen', '--tenant', tenant, '--fail', '1', '--fail-status', '503'], 'Listening', { env: env() }),
    start(['tail', '--tenant', tenant, '--status', 'attempting,delivered', '--json'], 'Watching', { env: env() }),
  ]);
  await service.api.publish(tenant, { payload: '"\u009b2J"' });
  await until(() => tail.stdout.includes('ATTEMPTING'));
  await service.advance('6s');
  await eventually(() => expect(jsonLines(tail.stdout).map((update) => update.responseStatus)).toEqual([503, 200]));

  const forged = await fetch(/Listening at (\S+)\./.exec(listen.stderr)[1], { method: 'POST', body: '\x1b[2J' });
  expect(forged.status).toBe(401);
  expect(await Promise.all([listen.stop('SIGINT'), tail.stop('SIGINT')])).toEqual([0, 0]);
  expect(listen.stdout).toMatch(
    / verified {2}answered 503\n.*"\\u009b2J".*\n.* verified {2}answered 200\n.*\n.*NOT VERIFIED.*\n {2}\\u001b\[2J\n$/,
  );
  expect(await service.api.webhook(/whk_\w+/.exec(listen.stderr)[0], 'status')).toEqual({ status: 'DELETED' });
});

test('tail says when it may have missed updates, and carries on', async () => {
  const { tenantId } = await service.hook();
  const tail = await start(['tail', '--tenant', tenantId], 'Watching', { env: env() });
  await service.deps.listener.query('select pg_terminate_backend(pg_backend_pid())').catch(() => {});
  await until(() => tail.stderr.includes('may be missing') && service.deps.listener.isConnected);
  await until(async () => (await service.api.publish(tenantId), tail.stdout.includes('DELIVERED')));
  expect(await tail.stop()).toBe(0);
});

test('an export that is broken off leaves no file', async () => {
  const cut = service.receiver.endpoint(
    (_request, response) => void response.write('{"id":', () => response.destroy()),
  );
  const result = await cli(['export', 'events', '--url', cut.url, '--output', 'cut.jsonl']);
  expect(result).toMatchObject({ code: 3, stderr: expect.stringContaining('broken off') });
  expect((await readdir(folder)).join()).not.toContain('cut');
});

test.each([
  [['--help'], 0, ''],
  [['publish', 'a.b', '{oops'], 1, 'payload: is not JSON'],
  [['publish', 'a.b', '{}', '--key', 'unknown'], 1, 'This key is not known'],
  [['publish', '--file', 'missing.jsonl'], 1, 'Cannot read missing.jsonl'],
  [['publish', 'a.b'], 2, 'Give a type and a payload'],
  [['tail', '--status', 'LOST'], 2, 'Choose from PENDING'],
  [['export', 'events', '--webhook', 'whk_1'], 2, 'narrows deliveries and attempts'],
])('%j exits with %i', async (args, code, message) => {
  expect(await cli(args)).toMatchObject({ code, stderr: expect.stringContaining(message) });
});
