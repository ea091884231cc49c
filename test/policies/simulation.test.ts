import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { parseScript, Replay, simulateScript } from '../../src/policies/index.ts';
import { answer, catalog, draft, ms, play, preset, timesOf } from './support.ts';

describe('a script', () => {
  test.each([
    [
      '500 for 2h, then 200',
      [
        { status: 500, forMs: ms('2h') },
        { status: 200, forMs: null },
      ],
    ],
    [
      ' 500 for Two hours and then 200. ',
      [
        { status: 500, forMs: ms('2h') },
        { status: 200, forMs: null },
      ],
    ],
    ['Timeout for an hour', [{ status: 0, errorCode: 'TIMEOUT', forMs: ms('1h') }]],
    ['429 retry-after 1m for 1h 30m', [{ status: 429, retryAfter: '60', forMs: ms('90m') }]],
    ['always 503 with Retry-After: 30', [{ status: 503, retryAfter: '30', forMs: null }]],
  ])('"%s" is understood', (text, script) => expect(parseScript(text)).toEqual(script));

  test.each([
    ['', 'must have 1 to 50 steps'],
    ['broken for 1h', 'cannot read "broken for 1h"'],
    ['500 for 2', 'needs a unit'],
    ['999', 'step 1 has the status 999'],
    ['500, then 200', 'step 1 never ends'],
    ['500 for 0s', 'must last longer than 0s'],
  ])('"%s" is refused with the cause', (text, cause) => expect(() => parseScript(text)).toThrow(cause));

  test('of any words is understood or refused by name', () => {
    const word = fc.constantFrom('500', '200', 'for', '2h', 'then', ',', 'timeout', 'retry-after', 'a', '-', 'é');
    const property = fc.property(fc.array(word), (words) => {
      try {
        return parseScript(words.join(' ')).length > 0;
      } catch (error) {
        return error.code === 'BAD_USER_INPUT' && error.message.startsWith('script: ');
      }
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe('a scripted receiver', () => {
  test('gives a timeline of attempts and notices', () => {
    const { timeline } = play(preset('standard'), '500 for 2h, then 200');
    expect(timeline.map((entry) => [entry.elapsedMs, entry.attempt?.status ?? entry.noticeKind])).toEqual([
      [0, 500],
      [ms('5s'), 500],
      [ms('5m5s'), 500],
      [ms('35m5s'), 500],
      [ms('35m5s'), 'FAILING'],
      [ms('2h35m5s'), 200],
      [ms('2h35m5s'), 'RECOVERED'],
    ]);
  });

  test('counts a delay from the end of a timeout', () => {
    expect(timesOf(play(preset('strict'), 'timeout for 1m'), 'ATTEMPT')).toEqual([0, ms('40s'), ms('2m50s')]);
  });

  test('that asks for a pause holds back other events', () => {
    const run = play(preset('standard'), '429 retry-after 60s for 1s', { eventEveryMs: 20_000, durationMs: 60_000 });
    expect(timesOf(run, 'ATTEMPT')).toEqual([0, 60_000, 60_000, 60_000, 60_000]);
  });

  test('is probed while dead, and gets its backlog afterwards', () => {
    const policy = draft({ probe: { afterFailures: 2, every: '10s' } });
    const run = play(policy, '500 for 30s', { eventEveryMs: 1000, durationMs: 40_000 });
    expect(timesOf(run, 'ATTEMPT').slice(0, 6)).toEqual([0, 1000, 11_000, 21_000, 31_000, 31_000]);
    expect(run.totals).toMatchObject({ events: 41, delivered: 41 });
  });

  test.each([
    [{ waiting: 'hold', newEvents: 'hold' }, { waiting: 4 }],
    [
      { waiting: 'hold', newEvents: 'hold', holdFor: '2h' },
      { waiting: 2, halted: 2 },
    ],
    [
      { waiting: 'fail', newEvents: 'skip' },
      { halted: 1, skipped: 3 },
    ],
    [
      { waiting: 'hold', newEvents: 'fail' },
      { waiting: 1, halted: 3 },
    ],
  ])('gets nothing once disabled, under %j', (whileDisabled, totals) => {
    const run = play(draft({ whileDisabled }), '410 for 1s', { eventEveryMs: ms('1h'), durationMs: ms('3h') });
    expect(run.totals).toMatchObject({ attempts: 1, ...totals });
  });

  test('meets the same jitter for the same seed', () => {
    const times = (seed) => timesOf(play(preset('standard'), '500', { seed }), 'ATTEMPT');
    expect(times(1)).toEqual(times(1));
    expect(times(1)).not.toEqual(times(2));
  });

  test('refuses events with no time between them', () => {
    expect(() => play(preset('standard'), '200', { eventEveryMs: 0 })).toThrow('eventEvery: must be longer than 0s');
  });
});

describe('a replay', () => {
  /** Attempts of one delivery, an hour apart, of which the last really ended it as `end`. */
  const delivery = (deliveryId, statuses, end, rest = {}) =>
    statuses.map((status, index) => ({
      webhookId: 'whk_1',
      deliveryId,
      eventType: 'a',
      cycle: 1,
      number: index + 1,
      timeMs: index * ms('1h'),
      ...answer(status),
      decided: { status: index === statuses.length - 1 ? end : 'ATTEMPTING' },
      ...rest,
    }));
  const replay = (policy, ...deliveries) => {
    const replay = new Replay(policy);
    for (const attempt of deliveries.flat().sort((one, other) => one.timeMs - other.timeMs)) replay.add(attempt);
    return replay.report();
  };

  test('sorts what a stricter draft gives up by how it really ended', () => {
    const report = replay(
      preset('strict'),
      delivery('lost', [404, 500, 200], 'DELIVERED'),
      delivery('doomed', [404, 404], 'FAILED'),
      delivery('open', [404], 'ATTEMPTING'),
      delivery('fine', [500, 200], 'DELIVERED'),
    );
    expect(report).toMatchObject({
      attempts: 8,
      attemptsAvoided: 3,
      givenUpButDelivered: { count: 1, samples: [{ deliveryId: 'lost', attemptNumber: 1 }] },
      givenUpSooner: { count: 1, samples: [{ deliveryId: 'doomed' }] },
      givenUpUnfinished: { count: 1, samples: [{ deliveryId: 'open' }] },
    });
  });

  test('counts all that a gentler draft keeps trying, and samples a few', () => {
    const failed = Array.from({ length: 100 }, (_, index) => delivery(`dlv_${index}`, [404], 'FAILED'));
    const { keptTrying } = replay(preset('steady'), ...failed);
    expect([keptTrying.count, keptTrying.samples.length]).toEqual([100, 20]);
  });

  test('shows the successes that a disabling would have held up', () => {
    expect(replay(preset('standard'), delivery('a', [410, 200], 'DELIVERED'))).toMatchObject({
      disabled: { count: 1 },
      notices: { DISABLED: { count: 1 } },
      deliveredWhileDisabled: { count: 1 },
    });
  });

  test('follows a real disabling and the enabling after it', () => {
    const attempts = delivery('a', [410, 200], 'DELIVERED');
    attempts[0].decided.hasDisabled = true;
    expect(replay(preset('standard'), attempts)).toMatchObject({ attemptsAvoided: 0, spared: { count: 0 } });
    expect(replay(preset('steady'), attempts)).toMatchObject({ disabled: { count: 0 }, spared: { count: 1 } });
  });

  test('counts a batch as one failing delivery', () => {
    const policy = draft({ disable: { use: 'failing-for', after: '1h', minDeliveries: 2 } });
    const members = (rest) => ['a', 'b'].map((id) => delivery(id, [500, 500], 'ATTEMPTING', rest));
    expect(replay(policy, ...members({ batchId: 'bat_1' })).disabled.count).toBe(0);
    expect(replay(policy, ...members({})).disabled.count).toBe(1);
  });

  test('of a simulation, under the same policy, finds no difference', () => {
    const step = fc.record({
      status: fc.constantFrom(0, 200, 302, 404, 410, 429, 500),
      retryAfter: fc.constantFrom(null, '600'),
      forMs: fc.integer({ min: 1, max: ms('4d') }),
    });
    const scripts = fc.array(step, { minLength: 1, maxLength: 4 });
    const property = fc.property(fc.constantFrom(...catalog.all()), scripts, (policy, script) => {
      const { timeline, totals, disabledAtMs } = simulateScript(policy, { script, eventEveryMs: ms('12h'), seed: 3 });
      const { events, delivered, failed, halted, skipped, waiting } = totals;
      expect(delivered + failed + halted + skipped + waiting).toBe(events);

      const attempts = timeline
        .filter(({ attempt }) => attempt)
        .flatMap(({ event, elapsedMs, attempt }) =>
          delivery(`dlv_${event}`, [attempt.status], attempt.result, { ...attempt, timeMs: elapsedMs }),
        );
      const report = replay(policy, attempts);
      expect(report).toMatchObject({ attemptsAvoided: 0, keptTrying: { count: 0 }, givenUpUnfinished: { count: 0 } });
      expect(report.disabled.samples[0]?.timeMs ?? null).toBe(disabledAtMs);
      expect(Object.values(report.notices).reduce((sum, { count }) => sum + count, 0)).toBe(totals.notices);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });
});
