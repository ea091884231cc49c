import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Hookwright as Client } from '../../dist/client/index.js';
import type { Figures } from '../harness/figures.ts';
import { times } from '../harness/load.ts';
import { nowMs, until } from '../harness/time.ts';
import { ADMIN_KEY, MAIN, type Hookwright } from '../senders/hookwright.ts';
import type { Trial } from '../trial.ts';
import { againstOwn, ALONE, type Scenario } from './scenario.ts';
import { Traffic } from './traffic.ts';

const TENANT = 'features';
const SINCE = 'since: "2020-01-01T00:00:00Z"';

interface Setting {
  trial: Trial;
  service: Hookwright;
  webhookId: string;
  count: number;
}

const traffic = new Traffic([TENANT]);

function runCli({ service }: Setting, args: string[], input = ''): Promise<unknown> {
  const env = { HOOKWRIGHT_URL: service.url, HOOKWRIGHT_KEY: ADMIN_KEY };
  const run = promisify(execFile)(process.execPath, [MAIN, ...args], { env, maxBuffer: Infinity });
  run.child.stdin!.end(input);
  return run;
}

function hasQueued({ trial }: Setting, count: number): Promise<unknown> {
  return until(
    `${count} in the queue`,
    async () => (await trial.database.number('select count(*) from hookwright.due')) === count,
    600_000,
  );
}

/** Each leaves what the next needs. Sending is paused until the last three, so that it is not part of the times. */
const STEPS: Record<string, (setting: Setting) => Promise<unknown>> = {
  'Client: `publishBatch`': ({ service, count }) => {
    const client = new Client({ url: service.url, key: ADMIN_KEY });
    return traffic.inBatches(count / 2, 1, (events) => client.publishBatch(events));
  },
  'CLI: `publish --file`': (setting) => {
    const lines = times(setting.count / 2, (index) => traffic.event(index).payload);
    return runCli(setting, ['publish', 'invoice.paid', '--tenant', TENANT, '--file', '-'], lines.join('\n'));
  },
  '`disable`, until all are halted': async (setting) => {
    await setting.service.graphql(`mutation { disable(webhookId: "${setting.webhookId}") { id } }`);
    await hasQueued(setting, 0);
  },
  '`retryFailed`': ({ service, webhookId }) =>
    service.graphql(`mutation { retryFailed(webhookId: "${webhookId}") { retried } }`),
  '`recoveryPreview`': ({ service, webhookId }) =>
    service.graphql(`{ recoveryPreview(input: { webhookId: "${webhookId}", ${SINCE} }) { total } }`),
  '`recover`, until all are received': async ({ trial, service, webhookId, count }) => {
    await service.graphql(`mutation { disable(webhookId: "${webhookId}") { id } }`);
    await service.resume();
    await service.graphql(`mutation { recover(input: { webhookId: "${webhookId}", ${SINCE} }) { id } }`);
    await trial.receiver.receives(count);
  },
  '`replayPolicy`': ({ service }) =>
    service.graphql(`{ replayPolicy(input: { name: "steady", ${SINCE} }) { attempts } }`),
  'CLI: `export deliveries`': (setting) => runCli(setting, ['export', 'deliveries']),
  'Start-up of another process': ({ trial }) => trial.startService('api'),
};

async function timeSteps(trial: Trial, events: number): Promise<Figures> {
  const service = await trial.startService();
  await trial.addWebhooks(service, [TENANT], 'quick', 'strict');
  const setting = { trial, service, webhookId: (await service.webhooks())[0]!.id, count: 2 * trial.scaled(events / 2) };
  return trial.measure(service, async () => {
    const figures: Figures = {};
    for (const [name, step] of Object.entries(STEPS)) {
      const startMs = nowMs();
      await step(setting);
      figures[name] = nowMs() - startMs;
    }
    return figures;
  });
}

const section = 'Other features on 100,000 events, beside 10,000, in ms';

export const features: Scenario[] = [
  {
    name: 'features-small',
    title: 'Other features on 10,000 events',
    senders: ALONE,
    run: (trial) => timeSteps(trial, 10_000),
    targets: [],
  },
  {
    name: 'features',
    title: 'Other features on 100,000 events',
    senders: ALONE,
    run: (trial) => timeSteps(trial, 100_000),
    // Ten times the work, with room for noise.
    targets: Object.keys(STEPS).map((label) => ({
      label,
      figure: label,
      section,
      against: againstOwn('features-small'),
      atMost: 12,
    })),
  },
];
