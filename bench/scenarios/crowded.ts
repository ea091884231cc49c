import type { Figures } from '../harness/figures.ts';
import { until } from '../harness/time.ts';
import { seedExpired } from '../history.ts';
import { tenantsOf, WEBHOOKS } from '../rig.ts';
import type { Hookwright } from '../senders/hookwright.ts';
import type { Trial } from '../trial.ts';
import { BACKLOG, shareOfDrain } from './drains.ts';
import { ALONE, type Scenario } from './scenario.ts';
import { subscribe } from './subscribers.ts';
import { timeFlow, Traffic } from './traffic.ts';

const EXPIRED = 500_000;

/** Keeps each webhook's path, and so its secret, and gives it the port of this run's receiver. */
async function pointAtReceiver(trial: Trial, service: Hookwright): Promise<string[]> {
  const webhooks = await service.webhooks();
  const { origin } = new URL(trial.receiver.newEndpoint('quick').url);
  for (const { id, url } of webhooks) {
    await service.graphql(
      'mutation ($id: ID!, $url: String!) { updateWebhook(id: $id, input: { url: $url }) { id } }',
      {
        id,
        url: origin + new URL(url).pathname,
      },
    );
  }
  return webhooks.map(({ id }) => id);
}

async function drainCrowded(trial: Trial): Promise<Figures> {
  const deliveries = trial.scaled(BACKLOG);
  // A process that only serves the API runs no jobs, which saves retention's work for the drain.
  const api = await trial.startService('api');
  const webhookIds = await pointAtReceiver(trial, api);
  const countExpired = await seedExpired(trial.database, trial.scaled(EXPIRED));
  await new Traffic(tenantsOf(WEBHOOKS)).buildBacklog(api, deliveries);
  await api.program.stop();
  await trial.database.query('checkpoint');

  const service = await trial.startService();
  let updates = 0;
  await Promise.all(webhookIds.map((id) => subscribe(trial.lifetime, service.url, id, () => updates++)));
  const expiredBefore = await countExpired();
  const flow = await timeFlow(trial, service, { deliveries });
  const expiredLeft = await countExpired();
  await until('every update to reach its subscriber', () => updates >= deliveries);
  return { perSecond: deliveries / flow.seconds, removed: expiredBefore - expiredLeft, expiredLeft, updates, ...flow };
}

export const crowded: Scenario = {
  name: 'crowded',
  title: 'Drain with 5 million in the history, retention running and 100 subscribers',
  senders: ALONE,
  history: 5_000_000,
  run: drainCrowded,
  targets: [
    shareOfDrain('Drain with history, retention and subscribers, a second', 0.75),
    { label: 'Deliveries that retention removed meanwhile', figure: 'removed', atLeast: 1 },
  ],
};
