import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { haltUndeliverable } from '../../src/queue/halting.ts';
import { eventually } from '../support/until.ts';
import { isFinished, Model, MOST_ATTEMPTS, policyOf } from './model.ts';
import { range, settled, useStillService } from './support.ts';

const SEED = Number(process.env.SEED ?? 1);
const ON_DELIVERY = ['retry', 'replay', 'attemptNow', 'cancelDelivery'];
const WAYS = ['hold', 'fail'].flatMap((waiting) =>
  ['hold', 'skip', 'fail'].map((newEvents) => ({ waiting, newEvents })),
);
const nameOf = ({ waiting, newEvents }) => `${waiting}-${newEvents}`;

const service = useStillService({ policies: Object.fromEntries(WAYS.map((way) => [nameOf(way), policyOf(way)])) });

const settings = fc.tuple(fc.constantFrom(...WAYS), fc.boolean()).map(([way, ordered]) => ({ ...way, ordered }));
const actions = fc.record({
  name: fc.oneof(
    { weight: 10, arbitrary: fc.constantFrom('publish', 'publish', 'advance', 'enable', 'retry') },
    { weight: 10, arbitrary: fc.constantFrom(...ON_DELIVERY, 'disable') },
    { weight: 1, arbitrary: fc.constant('deleteWebhook') },
  ),
  pick: fc.nat(100),
  answer: fc.constantFrom(500, 500, 500, 200, 400, 410),
});
const scripts = (length) => fc.array(actions, { minLength: 1, maxLength: length, size: 'max' });

/** Resolves to false if the service refuses with a CONFLICT. */
async function perform(hook, name, deliveryId) {
  const { api } = service;
  if (name === 'advance') return service.advance('1m');
  if (name === 'publish') return void (await api.publish(hook.tenantId));
  const args = ON_DELIVERY.includes(name)
    ? { deliveryId }
    : { [name === 'deleteWebhook' ? 'id' : 'webhookId']: hook.id };
  return api.mutate(name, args).then(
    () => undefined,
    (error) => (error.code === 'CONFLICT' ? false : Promise.reject(error)),
  );
}

const FIELDS = 'id status cycle attemptCount attempts { nodes { cycle number responseStatus errorCode } }';
const logOf = (attempts) =>
  attempts.map(
    ({ cycle, errorCode, responseStatus }) => `${cycle}:${errorCode === 'HALTED' ? 'halt' : responseStatus}`,
  );

test('deliveries follow the model through any sequence of actions and answers', async () => {
  const property = fc.asyncProperty(settings, scripts(24), async (chosen, script) => {
    const model = new Model(chosen);
    const hook = await service.hook(() => model.answer, {
      policy: nameOf(chosen),
      ordered: chosen.ordered,
      maxConcurrency: 1,
    });
    let real = [];
    for (const { name: wanted, pick, answer } of script) {
      // Whether an event came before or after a disabling is told by its time.
      await service.advance(1);
      const name = real.length === 0 && ON_DELIVERY.includes(wanted) ? 'publish' : wanted;
      const index = pick % real.length;
      const verdict = model[name](model.deliveries[index]);
      model.answer = answer === 410 && model.choices > 1 ? 500 : answer;
      model.send();
      expect([name, await perform(hook, name, real[index]?.id)]).toEqual([name, verdict]);
      await eventually(async () => {
        if (model.state === 'disabled') await haltUndeliverable(service.deps, 1000);
        real = await settled(service, hook, FIELDS);
        expect(real.map((one) => [one.status, one.cycle, one.attemptCount, logOf(one.attempts)])).toEqual(
          model.deliveries.map((one) => [one.status, one.cycle, one.attemptCount, one.log]),
        );
      }, 5000);
      expect(hook.requests).toHaveLength(model.requests);
    }
    await perform(hook, 'deleteWebhook', null);
  });
  await fc.assert(property, { seed: SEED, numRuns: 10, endOnFailure: true });
}, 90_000);

test('when actions race with sending and each other, every delivery still ends, and each request is logged once', async () => {
  const cases = fc.sample(fc.tuple(settings, fc.constantFrom('ENVELOPE', 'BATCH'), scripts(40)), {
    seed: SEED,
    numRuns: 8,
  });
  await Promise.all(
    cases.map(async ([chosen, format, script]) => {
      const answer = () => script[hook.requests.length]?.answer ?? 200;
      const hook = await service.hook(answer, {
        policy: nameOf(chosen),
        ordered: chosen.ordered,
        format,
        batchSize: 3,
      });
      await service.api.publishMany(
        hook.tenantId,
        range(12).map((n) => ({ orderingKey: `${n % 3}` })),
      );
      const ids = (await service.api.deliveries({ webhookId: hook.id }, 'id')).map(({ id }) => id);
      const turns = script.values();
      await Promise.all(
        range(3).map(async () => {
          for (const { name, pick } of turns) await perform(hook, name, ids[pick % ids.length]);
        }),
      );

      await eventually(async () => {
        await perform(hook, 'enable', null);
        await service.advance('1m');
        const deliveries = await settled(service, hook, FIELDS);
        expect(deliveries.filter((delivery) => !isFinished(delivery))).toEqual([]);
        for (const { status, cycle, attempts } of deliveries) {
          const made = attempts.filter((one) => one.cycle === cycle && one.errorCode !== 'HALTED');
          expect(made.map(({ number }) => number)).toEqual(range(Math.min(made.length, MOST_ATTEMPTS), 1));
          expect(made.filter(({ errorCode }) => !errorCode)).toHaveLength(status === 'DELIVERED' ? 1 : 0);
        }
        const logged = deliveries.flatMap(({ attempts }) => attempts).filter((one) => one.errorCode !== 'HALTED');
        expect(logged).toHaveLength(hook.requests.flatMap(({ body }) => JSON.parse(body)).length);
      });
      const attemptIds = hook.requests.map(({ headers }) => headers['webhook-attempt-id']);
      expect(new Set(attemptIds).size).toBe(attemptIds.length);
    }),
  );
  expect(service.logLines.filter((line) => line.includes('Could not'))).toEqual([]);
}, 90_000);
