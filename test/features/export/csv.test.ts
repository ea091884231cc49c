import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import { FORMATS } from '../../../src/features/export/formats.ts';
import { useScratch } from '../../cli/support.ts';
import { ADMIN_KEY } from '../../support/keys.ts';
import { runCli } from '../../support/process.ts';
import { useService } from '../../support/service.ts';
import { drained } from '../recovery/support.ts';

const service = useService();
const { folder } = useScratch();
const PAYLOAD = '{ "id":9007199254740993,\n"text":"é, \\"🙂\\"" }';
const FORMULAS = ['=1+1', '+1', '-1', '@SUM(A1)'];

const download = (path: string) =>
  fetch(`${service.url}/export/${path}`, { headers: { authorization: `Bearer ${ADMIN_KEY}` } });
const rowsOf = (text: string) => parse<Record<string, string>>(text, { columns: true, bom: true });

beforeAll(async () => {
  const hook = await service.hook(() => 200);
  await service.api.publishMany(
    hook.tenantId,
    FORMULAS.map((orderingKey) => ({ payload: PAYLOAD, orderingKey })),
  );
  await drained(service, hook.id);
});

test.each(['events', 'deliveries', 'attempts'])('%s have a column for each field of the JSON export', async (log) => {
  const [{ decision = {}, ...record }] = await (await download(log)).json();
  const response = await download(`${log}?format=csv`);
  expect(response.headers.get('content-type')).toBe('text/csv; charset=utf-8');
  const rows = rowsOf(await response.text());
  expect(rows).toHaveLength(FORMULAS.length);
  const fields = [
    ...Object.keys(record).filter((name) => name !== 'attempts'),
    ...Object.keys(decision).map((name) => `decision.${name}`),
  ];
  expect(Object.keys(rows[0]!).sort()).toEqual(fields.sort());
  expect(rows[0]).toMatchObject({ id: record.id, createdAt: record.createdAt });
  if (log === 'attempts') expect(rows[0]).toMatchObject({ isSuccessful: 'true', 'decision.policyName': 'standard' });
});

test('a .csv file keeps payloads whole, and no cell starts a formula', async () => {
  await runCli(['export', 'events', '--output', 'log.csv', '--url', service.url, '--key', ADMIN_KEY], { cwd: folder });
  const text = await readFile(join(folder, 'log.csv'), 'utf8');
  expect(text[0]).toBe('\ufeff');
  expect(rowsOf(text)).toMatchObject(FORMULAS.map((formula) => ({ payload: PAYLOAD, orderingKey: `'${formula}` })));
});

test('an empty log has its header', async () => {
  expect(await (await download('events?format=csv&tenantId=nobody')).text()).toMatch(/^id,tenantId,.*payload\r\n$/);
});

test.each([
  ['a;=1+1;b', "a;'=1+1;b"],
  ['a; "@SUM(A1)', `a; "'@SUM(A1)`],
  ['a\t+1\n-1+A1\r=2', "a\t'+1\n'-1+A1\r'=2"],
  [{ 'x-note': ';=1+1;' }, `{"x-note":";'=1+1;"}`],
  ['[\n  -1.5,\n  -2\n]', '[\n  -1.5,\n  -2\n]'],
  ['text/html; charset=utf-8', 'text/html; charset=utf-8'],
])('%j starts no formula where a spreadsheet splits at semicolons or tabs', (responseBody, cell) => {
  const csv = FORMATS.csv('attempts');
  expect(rowsOf(csv.start + csv.rows([{ responseBody }]))[0]!.responseBody).toBe(cell);
});
