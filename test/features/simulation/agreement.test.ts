import { expect, jest, test } from '@jest/globals';
import fc from 'fast-check';
import { timeOfId } from '../../../src/base/ids.ts';
import { raiseOverdueNotices } from '../../../src/features/notices/overdue.ts';
import * as noticeJobs from '../../../src/jobs/notices.ts';
import { simulateScript } from '../../../src/policies/index.ts';
import { answerAt } from '../../../src/policies/simulation/script.ts';
import { haltUndeliverable } from '../../../src/queue/halting.ts';
import { eventually } from '../../support/until.ts';

// The test runs this job itself, after the attempts of each tick, with which it would otherwise race.
jest.unstable_mockModule('../../../src/jobs/notices.ts', () => ({
  ...noticeJobs,
  checkIncidents: () => ({ name: 'check-incidents', everyMs: 60_000, runOnce: async () => 0 }),
}));
const { ms, useStillService } = await import('../../queue/support.ts');

// Every time is a whole number of ticks, so that all the cases run side by side, and thresholds are met exactly.
const TICK_MS = ms('1m');
const TICKS = 16;

const ticks = (max) => fc.integer({ min: 1, max });
const duration = (max) => ticks(max).map((count) => `${count}m`);
const module = (use, always, sometimes = {}) =>
  fc.record({ ...always, ...sometimes }, { requiredKeys: Object.keys(always) }).map((options) => ({ use, ...options }));

const policies = fc.record({
  backoff: fc.oneof(
    module('table', { delays: fc.array(duration(4), { maxLength: 5 }).map((delays) => delays.sort()) }),
    module('exponential', { first: duration(2), attempts: ticks(5) }, { max: duration(5) }),
  ),
  responses: module(
    'status-rules',
    {},
    {
      terminal: fc.subarray(['4xx', '3xx', 503]),
      except: fc.subarray([429, 400]),
      disable: fc.subarray([410]),
      retryAfterUpTo: duration(3),
    },
  ),
  notify: module(
    'thresholds',
    { recovered: fc.boolean() },
    { afterAttempts: ticks(3), afterFailingFor: duration(6), repeatAfter: duration(5), cooldown: duration(5) },
  ),
  disable: fc.option(module('failing-for', { after: duration(10) }, { minDeliveries: ticks(3) }), { freq: 3 }),
  whileDisabled: fc
    .record({
      waiting: fc.constantFrom('hold', 'fail'),
      newEvents: fc.constantFrom('hold', 'skip', 'fail'),
      holdFor: duration(8),
    })
    // This pair tells waiting from new by the millisecond, and here a disabling and an event can share one.
    .filter(({ waiting, newEvents }) => waiting === 'hold' || newEvents !== 'hold'),
  probe: fc.option(fc.record({ afterFailures: ticks(4), every: duration(3) }), { freq: 2 }),
});

const steps = fc.record({
  status: fc.constantFrom(200, 200, 0, 302, 400, 410, 429, 500, 500, 503),
  retryAfter: fc.constantFrom(null, '60', '120', '3600'),
  forMs: ticks(7).map((count) => count * TICK_MS),
});

const cases = fc.sample(
  fc.record({
    definition: policies,
    script: fc.array(steps, { minLength: 2, maxLength: 4 }),
    eventEveryMs: fc.option(
      ticks(4).map((count) => (count + 1) * TICK_MS),
      { freq: 4 },
    ),
  }),
  { seed: Number(process.env.SEED ?? 1), numRuns: 24 },
);

const service = useStillService({
  policies: Object.fromEntries(cases.map(({ definition }, i) => [`random-${i}`, definition])),
});

const inOrder = (entries) => entries.map((entry) => entry.join(' ')).sort();

function predicted(timeline, untilMs) {
  const entries = timeline
    .filter(({ elapsedMs, kind }) => elapsedMs <= untilMs && kind !== 'SKIPPED')
    .map(({ elapsedMs, kind, event, attempt, noticeKind, message }) => {
      if (attempt) return [elapsedMs, `event ${event}`, attempt.number, attempt.status, message];
      return kind === 'HALTED' ? [elapsedMs, `event ${event}`, kind] : [elapsedMs, noticeKind ?? 'disabling'];
    });
  return inOrder(entries);
}

/** Read with SQL, because it is asked for hundreds of times. */
async function happened({ hook, eventIds }, startMs) {
  const rows = await service.deps.db.query(
    `select created_at as at, null as id, concat('event ', array_position($2, event_id), ' ',
         case when is_halt then 'HALTED' else concat_ws(' ', number, a.response_status, reason) end) as what
       from attempt a join delivery d on d.id = delivery_id where a.webhook_id = $1
     union all select disabled_at, null, 'disabling' from webhook where id = $1 and disabled_at is not null
     union all select null, id, kind from notice where webhook_id = $1 and kind in ('FAILING', 'DISABLED', 'RECOVERED')`,
    [hook.id, eventIds],
  );
  return inOrder(rows.map(({ at, id, what }) => [(at ?? timeOfId(id)) - startMs, what]));
}

test('simulation and real delivery agree on every attempt, reason, notice, disabling and halt', async () => {
  const { deps, api } = service;
  const startMs = deps.clock.now();
  const runs = await Promise.all(
    cases.map(async (scenario, i) => {
      const policy = `random-${i}`;
      const answer = (_, response) => {
        const { status, headers } = answerAt(scenario.script, deps.clock.now() - startMs);
        if (status === 0) response.destroy();
        else response.writeHead(status, headers).end();
      };
      const simulation = simulateScript(deps.policies.catalog.get(policy), {
        ...scenario,
        startMs,
        durationMs: TICKS * TICK_MS,
      });
      return { scenario, ...simulation, eventIds: [], hook: await service.hook(answer, { policy, maxConcurrency: 1 }) };
    }),
  );

  let byClock = 0;
  for (let elapsedMs = 0; elapsedMs <= TICKS * TICK_MS; elapsedMs += TICK_MS) {
    await Promise.all(
      runs.map(async (run) => {
        const { scenario, eventIds, hook } = run;
        // A notice that no attempt brings comes by the clock, last of all in its tick.
        const hasAttempts = run.timeline.some((entry) => entry.attempt && entry.elapsedMs === elapsedMs);
        const timeline = run.timeline.filter(
          (entry) => hasAttempts || !entry.noticeKind || entry.elapsedMs < elapsedMs,
        );
        const hasHalts = timeline.some((entry) => entry.kind === 'HALTED' && entry.elapsedMs === elapsedMs);
        async function agree(entries) {
          await eventually(async () => {
            if (hasHalts) await haltUndeliverable(deps, 1000);
            expect([scenario, await happened(run, startMs)]).toEqual([scenario, predicted(entries, elapsedMs)]);
          }, 10_000);
        }
        if (elapsedMs % (scenario.eventEveryMs ?? Infinity) === 0) {
          // The simulation plays what is due before it publishes.
          const newest = timeline.findIndex((entry) => entry.event > eventIds.length);
          await agree(newest < 0 ? timeline : timeline.slice(0, newest));
          eventIds.push(await api.publish(hook.tenantId));
        }
        await agree(timeline);
      }),
    );
    byClock += await raiseOverdueNotices(deps);
    for (const run of runs) expect(await happened(run, startMs)).toEqual(predicted(run.timeline, elapsedMs));
    await service.advance(TICK_MS);
  }

  expect(byClock).toBeGreaterThan(0);
  const kinds = runs.flatMap(({ timeline }) =>
    timeline.map((one) => one.noticeKind ?? one.attempt?.result ?? one.kind),
  );
  expect([...new Set(kinds)].sort()).toEqual(
    'ATTEMPTING DELIVERED DISABLED FAILED FAILING HALTED RECOVERED SKIPPED'.split(' '),
  );
}, 90_000);
