import { createHmac } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import Stripe from 'stripe';
import { createDatabase } from '../support/database.ts';
import { ADMIN_KEY } from '../support/keys.ts';
import { runCli, startProcess } from '../support/process.ts';
import { startReceiver, type Receiver } from '../support/receiver.ts';
import { until } from '../support/until.ts';
import { jsonLines, useScratch } from './support.ts';

const { folder } = useScratch();
const sections = readFileSync('docs/migrating.md', 'utf8').split(/^## /m);

/** The code of that language under the numbered heading. */
function codeOf(step: number, language: string): string {
  const section = sections.find((text) => text.startsWith(`${step}. `))!;
  return section.split(`\`\`\`${language}\n`)[1].split('\n```')[0];
}

/** A customer's receiver, written for the old sender: it checks the signature, and drops repeats by the body's id. */
function customerOf(receiver: Receiver, row: string) {
  const [tenantId, , pageUrl, secret] = row.split(',');
  const state = { tenantId, pageUrl, secret, handled: [] as string[], repeats: 0, refusals: 0, isDown: false };
  const { url } = receiver.endpoint(({ body, headers }) => {
    if (state.isDown) return 503;
    try {
      const { id } = Stripe.webhooks.constructEvent(body, headers['stripe-signature'], secret);
      if (state.handled.includes(id)) state.repeats++;
      else state.handled.push(id);
      return 200;
    } catch {
      state.refusals++;
      return 400;
    }
  });
  return Object.assign(state, { url });
}

type Customer = ReturnType<typeof customerOf>;

const [head, exampleBody] = codeOf(2, 'http').split('\n\n');
const bodyOf = (id: string) => exampleBody.replace('evt_1', id);

async function sendTheOldWay({ url, secret }: Customer, id: string): Promise<void> {
  const [body, time] = [bodyOf(id), Math.floor(Date.now() / 1000)];
  const signature = createHmac('sha256', secret).update(`${time}.${body}`).digest('hex');
  await fetch(url, { method: 'POST', body, headers: { 'Stripe-Signature': `t=${time},v1=${signature}` } });
}

async function follow(url: string, customers: Customer[]): Promise<void> {
  const env = { HOOKWRIGHT_URL: url, HOOKWRIGHT_KEY: ADMIN_KEY };
  /** Runs the step's commands, and gives what each printed. */
  async function runStep(step: number): Promise<string[]> {
    const outputs: string[] = [];
    for (const line of codeOf(step, 'sh').split('\n')) {
      const run = await runCli(line.split(' ').slice(1), { cwd: folder, env });
      expect(run).toMatchObject({ code: 0 });
      outputs.push(run.stdout);
    }
    return outputs;
  }
  async function publish({ tenantId }: Customer, id: string): Promise<void> {
    const [start, ...lines] = head.replace('acme', tenantId).replace('evt_1', id).replace('KEY', ADMIN_KEY).split('\n');
    const [method, path] = start.split(' ');
    const headers = Object.fromEntries(lines.map((line) => line.split(': ')));
    expect((await fetch(url + path, { method, headers, body: bodyOf(id) })).status).toBe(202);
  }
  const ids: string[] = [];
  async function raise(...senders: (typeof publish)[]): Promise<void> {
    const id = `evt_${ids.length}`;
    ids.push(id);
    for (const customer of customers) for (const send of senders) await send(customer, id);
  }
  const idsIn = (output: string) => jsonLines(output).map(({ messageId }) => messageId);

  await raise(sendTheOldWay);
  await runStep(1);

  await raise(sendTheOldWay, publish);
  await raise(publish, sendTheOldWay, publish);
  await until(() => customers.every(({ repeats }) => repeats === 2));

  const [delivered] = await until(async () => {
    const lists = await runStep(3);
    return lists[1] === '' && lists;
  }, 60_000);
  expect(idsIn(delivered).sort()).toEqual(['evt_1', 'evt_1', 'evt_2', 'evt_2']);

  await runStep(1);
  await raise(publish);
  await until(() => customers.every(({ handled }) => handled.length === ids.length));

  // One receiver is down just as the team goes back, so an event is left for the old sender.
  const [unlucky, other] = customers;
  unlucky.isDown = true;
  await raise(publish);
  await until(() => other.handled.length === ids.length);
  const [, left] = await runStep(5);
  expect(idsIn(left)).toEqual(['evt_4']);
  unlucky.isDown = false;
  for (const id of idsIn(left)) await sendTheOldWay(unlucky, id);
  await raise(sendTheOldWay);

  for (const customer of customers) expect(customer).toMatchObject({ handled: ids, repeats: 2, refusals: 0 });
}

test('receivers that do not change handle every event once, while a team follows the page there and back', async () => {
  const [database, receiver] = await Promise.all([createDatabase(), startReceiver()]);
  const csv = codeOf(1, 'csv');
  const [, ...rows] = csv.split('\n');
  const customers = rows.map((row) => customerOf(receiver, row));
  writeFileSync(join(folder, 'hookwright.config.ts'), codeOf(1, 'ts'));
  writeFileSync(
    join(folder, 'webhooks.csv'),
    customers.reduce((text, { pageUrl, url }) => text.replace(pageUrl, url), csv),
  );
  const service = await startProcess(database.url, { cwd: folder });
  try {
    await follow(service.url, customers);
  } finally {
    await service.stop();
    await Promise.all([receiver.close(), database.drop()]);
  }
});
