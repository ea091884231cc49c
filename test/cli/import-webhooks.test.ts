import { readFileSync } from 'node:fs';
import { expect, jest, test } from '@jest/globals';
import { ADMIN_KEY } from '../support/keys.ts';
import { runCli } from '../support/process.ts';
import { useService } from '../support/service.ts';

jest.setTimeout(120_000);
const service = useService();
const sample = (name: string) => readFileSync(`examples/importing/${name}`, 'utf8');
const run = (input: string, ...args: string[]) =>
  runCli(['import', 'webhooks', '--file', '-', '--url', service.url, '--key', ADMIN_KEY, ...args], { input });

const FIELDS = 'id uid description subscribedEvents ratePerSecond maxConcurrency ordered metadata headers { name }';
const webhooksOf = async (tenantId: string) =>
  (await service.api.call(`{ webhooks(filter: { tenantId: "${tenantId}" }) { nodes { ${FIELDS} } } }`)).nodes;

test('a CSV is imported once, and the same rows as JSON Lines or from a spreadsheet change nothing', async () => {
  const planned = await run(sample('webhooks.csv'), '--dry-run');
  expect(planned.stdout).toContain('3 webhooks to create, 0 unchanged.');
  expect(planned.stdout).not.toMatch(/not-a-real-secret|X-Team/);
  expect(await webhooksOf('acme')).toEqual([]);

  expect((await run(sample('webhooks.csv'))).stdout).toContain('3 webhooks created');
  const [audit, billing] = await webhooksOf('acme');
  expect(audit).toMatchObject({ uid: '007', maxConcurrency: 1200, ordered: false });
  expect(billing).toMatchObject({
    description: 'Billing, Zürich',
    subscribedEvents: ['invoice.*', 'order.created'],
    ratePerSecond: 2.5,
    ordered: true,
    metadata: '{"account":9007199254740993}',
    headers: [{ name: expect.stringMatching(/x-team/i) }],
  });
  expect(await service.api.mutate('revealSecret', { webhookId: billing.id }, 'secret')).toEqual({
    secret: 'not-a-real-secret-1',
  });

  const saved = [
    '\ufeffOur webhooks;;;;;',
    'Tenant ID;UID;URL;Rate per second;Ordered;',
    'acme;billing; https://acme.example/hooks/billing ;2,5;WAHR;',
    ';;;;;',
    'acme;007;https://acme.example/hooks/audit;10,0;FALSE;',
    'globex;;https://globex.example/webhooks',
  ].join('\r\n');
  for (const text of [sample('webhooks.csv'), sample('webhooks.jsonl'), saved]) {
    expect(await run(text)).toMatchObject({ code: 0, stdout: 'Nothing to change, 3 unchanged.\n' });
  }
});

test('every bad row is listed with its line, and no row is imported', async () => {
  const { code, stderr } = await run(
    [
      'tenantId,uid,url,description,maxConcurrency',
      'bad,a,https://a.example/,"two\nlines",1',
      'bad,b,ftp://b.example/,,',
      '',
      'bad,c,https://c.example/,,misplaced-secret',
      'bad,a,https://d.example/,,',
      'bad,1.23457E+15,https://e.example/,,',
      'bad,f,https://f.example/,one, two,3',
      'bad,g,,,',
      'bad,h,https://h.example/,,"1,000"',
      'bad,i,https://i.example/,a\0b,1.2E+01',
    ].join('\n'),
  );
  expect(code).toBe(1);
  expect(stderr.trim().split('\n').slice(0, -1)).toEqual(
    [
      /^line 4: .*url: has the scheme ftp/,
      /^line 6: maxConcurrency: must be a whole number, such as 10.$/,
      /^line 7: has the same tenant and uid as line 2/,
      /^line 8: uid: was rounded by a spreadsheet/,
      /^line 9: cell 6: is under no heading/,
      /^line 10: .*url: /,
      /^line 11: maxConcurrency: 1,000 could have a thousands separator/,
      /^line 12: description: holds a NUL/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(await webhooksOf('bad')).toEqual([]);
});

test.each([
  ['url,secrett\nhttps://a.example/,hidden-text', 'line 1: secrett: is not a field. Did you mean secret?'],
  ['https://a.example/,hidden-text', 'no header row'],
  ['url,secret\nhttps://a.example/,"hidden-text\n', 'line 2 has a stray or unclosed quote'],
  ['{"url":"https://a.example/","secret":hidden-text}', 'line 1: entry: is not JSON'],
])('%j is refused without showing its secret', async (text, message) => {
  const { code, stdout, stderr } = await run(text);
  expect(code).toBe(1);
  expect(stdout + stderr).toContain(message);
  expect(stdout + stderr).not.toContain('hidden-text');
});

test('a file of more rows and values than one request takes is imported whole', async () => {
  const subscribedEvents = Array.from({ length: 60 }, (_, n) => `type.${n}`);
  const rows = Array.from({ length: 1100 }, (_, uid) => ({
    tenantId: `many-${uid % 50}`,
    uid,
    url: 'https://a.example/',
    subscribedEvents,
  }));
  const text = rows.map((row) => JSON.stringify(row)).join('\n');
  expect((await run(text)).stdout).toContain('1,100 webhooks created');
  expect((await run(text)).stdout).toBe('Nothing to change, 1,100 unchanged.\n');
});
