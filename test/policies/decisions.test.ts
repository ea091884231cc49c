import { describe, expect, test } from '@jest/globals';
import { HEALTHY } from '../../src/base/health.ts';
import { afterEnable, isProbing, keepFor, notBeforeMs, ruleFor, scheduleOf } from '../../src/policies/index.ts';
import { answer, draft, ms, play, preset, timesOf, verdictOf, webhookUnder } from './support.ts';

const PRESETS = ['standard', 'strict', 'steady', 'persistent', 'doubling'];

describe.each(PRESETS.map((name, column) => [name, column]))('the %s preset', (name, column) => {
  const policy = preset(name);
  const cell = (...row) => row[column];

  test('makes its attempts after its delays', () => {
    const delays = cell(
      '5s 5m 30m 2h 5h 10h 14h 20h 24h',
      '30s 2m 10m 1h',
      '30s 2m 10m 1h 6h',
      '5m 30m 2h 5h 12h 12h 12h 12h 12h 12h',
      '30s 1m 2m 4m 8m 16m 32m',
    );
    const schedule = scheduleOf(policy);
    expect(schedule).toHaveLength(cell(10, 5, 6, 11, 8));
    expect(schedule.map(({ delaySeconds }) => delaySeconds * 1000)).toEqual([0, ...delays.split(' ').map(ms)]);
  });

  test('has its jitter', () => {
    const [least, middle, most] = [0, 0.5, 0.999999].map((random) => verdictOf(policy, { random }).retryAtMs);
    expect([least / middle, most / middle]).toEqual(cell([0.9, 1.1], [1, 1], [1, 1], [1, 1], [1, 1]));
  });

  test('has its limits', () => {
    expect(ruleFor(policy, 'a').timeoutMs).toBe(ms(cell('15s', '10s', '10s', '30s', '10s')));
    expect(keepFor(policy, { tenantId: 't', webhookId: 'w', status: 'FAILED' }).keepMs).toBe(ms('30d'));
    expect(policy).toMatchObject({
      probe: cell({ afterFailures: 50, everyMs: 10_000 }, null, null, null, null),
      resendWithinMs: cell(null, null, null, ms('7d'), null),
      responseBodyChars: cell(2000, 1000, 2000, 2000, 2000),
      selectable: false,
      whileDisabled: {
        waiting: cell('hold', 'fail', 'hold', 'hold', 'fail'),
        newEvents: cell('hold', 'skip', 'skip', 'skip', 'fail'),
        holdForMs: ms('30d'),
      },
    });
  });

  test.each([400, 404, 408, 410, 429])('treats a %i as its table says', (status) => {
    const verdict = verdictOf(policy, { outcome: answer(status) });
    expect(verdict.status).toBe(name === 'strict' ? 'FAILED' : 'ATTEMPTING');
    expect(verdict.disableReason !== null).toBe(name === 'standard' && status === 410);
  });

  test('retries a redirect', () => {
    expect(play(policy, '302 for 1s').totals).toMatchObject({ attempts: 2, delivered: 1 });
  });

  test('honours or ignores Retry-After', () => {
    const { retryAtMs, health } = verdictOf(policy, { outcome: answer(503, { 'retry-after': '7200' }) });
    expect(retryAtMs).toBe(ms(cell('1h', '30s', '30s', '5m', '30s')));
    expect(health.slowedUntilMs).toBe(cell(ms('1h'), null, null, null, null));
  });

  test('retries or fails a blocked address', () => {
    const outcome = { status: 0, errorCode: 'BLOCKED_ADDRESS', headers: {} };
    expect(verdictOf(policy, { outcome }).status).toBe(name === 'doubling' ? 'FAILED' : 'ATTEMPTING');
  });

  test('notifies and disables on time in a long outage', () => {
    const run = play(policy, '500', { eventEveryMs: ms('1h') });
    const daily = ['35m5s', '25h', '49h', '73h', '97h'].map(ms);
    const notices = timesOf(run, 'FAILING notice');
    expect(notices).toHaveLength(cell(5, 0, 1, 1, 0));
    if (name === 'standard') notices.forEach((atMs, day) => expect(Math.abs(atMs - daily[day])).toBeLessThan(ms('1h')));
    expect(notices[0]).toBe(cell(ms('35m5s'), undefined, ms('24h'), ms('35m'), undefined));
    expect(run.disabledAtMs).toBe(cell(ms('5d'), null, ms('7d'), ms('3d'), null));
  });

  test('announces a recovery only if its table says so', () => {
    const run = play(policy, '500 for 25h', { eventEveryMs: ms('1h') });
    expect(timesOf(run, 'RECOVERED notice')).toHaveLength(cell(1, 0, 0, 0, 0));
  });
});

describe('worked checks', () => {
  test('persistent notifies at attempt 3, and fails and disables at attempt 11', () => {
    const run = play(preset('persistent'), '500');
    expect(timesOf(run, 'FAILING notice')).toEqual([ms('35m')]);
    expect(timesOf(run, 'ATTEMPT').slice(9)).toEqual([ms('2d 19h 35m'), ms('3d 7h 35m')]);
    expect(timesOf(run, 'DISABLED notice')).toEqual([ms('3d 7h 35m')]);
    expect(run.totals.failed).toBe(1);
  });

  test('one delivery under steady ends after 7h 12m 30s, and brings a notice at 24h', () => {
    expect(play(preset('steady'), '500').timeline.slice(5)).toMatchObject([
      { elapsedMs: ms('7h 12m 30s'), attempt: { result: 'FAILED' } },
      { elapsedMs: ms('24h'), noticeKind: 'FAILING' },
    ]);
  });

  test('doubling makes attempt 8 after 63m 30s, and would stop growing at 6h', () => {
    expect(scheduleOf(preset('doubling'))[7]).toEqual({ number: 8, delaySeconds: 1920, elapsedSeconds: 3810 });
    const longer = draft({ backoff: { ...preset('doubling').definition.backoff, attempts: 1000 } });
    expect(scheduleOf(longer).at(-1).delaySeconds).toBe(6 * 3600);
  });

  test('a plan with 7-day logs changes nothing else', () => {
    const retention = { use: 'window', keep: '7d' };
    const plan = draft({ extends: 'persistent', retention });
    expect(plan.definition).toEqual({ ...preset('persistent').definition, retention });
    expect(keepFor(plan, { tenantId: 't', webhookId: null, status: null })).toEqual({ keepMs: ms('7d'), faults: [] });
  });
});

describe('responses', () => {
  const nowMs = Date.UTC(2030, 0, 1);
  const after = (status, header, facts = {}) =>
    verdictOf(preset('standard'), { nowMs, outcome: answer(status, { 'retry-after': header }), ...facts });

  test.each([
    ['120', '2m'],
    [' 120 ', '2m'],
    ['9'.repeat(400), '1h'],
    ['Tue, 01 Jan 2030 00:10:00 GMT', '10m'],
    ['Tuesday, 01-Jan-30 00:10:00 GMT', '10m'],
    ['Tue Jan  1 00:10:00 2030', '10m'],
  ])('Retry-After %# delays the retry and slows the webhook', (header, wait) => {
    expect(after(429, header)).toMatchObject({
      retryAtMs: nowMs + ms(wait),
      health: { slowedUntilMs: nowMs + ms(wait) },
    });
  });

  test.each(['', '0', '-5', 'soon', 'maybe 2031', '1e9', 'Mon, 01 Jan 2001 00:00:00 GMT'])(
    'Retry-After "%s" is ignored',
    (header) => expect(after(503, header)).toMatchObject({ retryAtMs: nowMs + 5000, health: { slowedUntilMs: null } }),
  );

  test('Retry-After never shortens a delay or adds an attempt', () => {
    expect(after(429, '1').retryAtMs).toBe(nowMs + 5000);
    expect(after(429, '60', { attemptNumber: 10 }).status).toBe('FAILED');
  });

  test('Retry-After on a 500 delays only that delivery', () => {
    expect(after(500, '60')).toMatchObject({ retryAtMs: nowMs + 60_000, health: { slowedUntilMs: null } });
  });

  test('a slowdown outlasts a success that was in flight, and is forgotten once over', () => {
    const { health } = after(429, '60');
    expect(notBeforeMs(preset('standard'), after(200, '', { health }).health)).toBe(nowMs + 60_000);
    expect(after(200, '', { health, nowMs: nowMs + 60_000 }).health).toEqual(HEALTHY);
  });

  test('disable beats terminal, and except is retried', () => {
    const policy = draft({ responses: { use: 'status-rules', terminal: ['4XX'], except: ['429'], disable: [410] } });
    const statuses = [404, 410, 429, 500].map((status) => verdictOf(policy, { outcome: answer(status) }).status);
    expect(statuses).toEqual(['FAILED', 'ATTEMPTING', 'ATTEMPTING', 'ATTEMPTING']);
  });

  test('the disabled notice gives the last status and when halting starts', () => {
    expect(after(410, '').notices).toEqual([
      { kind: 'DISABLED', message: expect.stringMatching(/Last status code: 410\..*halted after 30d, at 2030-01-31/) },
    ]);
  });

  test.each(['isDisabled', 'hasUrlChanged'])('a 410 disables nothing when %s', (fact) => {
    expect(after(410, '', { [fact]: true })).toMatchObject({ status: 'ATTEMPTING', disableReason: null, notices: [] });
  });

  test('a verdict explains itself', () => {
    expect(after(429, '60').reason).toBe('Retry in 1m after HTTP 429 (attempt 1 of 10; lengthened by Retry-After)');
    expect(verdictOf(preset('strict'), { outcome: answer(404) }).reason).toBe(
      'Gave up after HTTP 404 (404 is terminal)',
    );
  });

  test('the first matching event-type rule wins and inherits the rest', () => {
    const backoff = { use: 'table', delays: ['5s', '20s'] };
    const policy = draft({
      byEventType: [
        { match: ' otp.* ', backoff },
        { match: '*', timeout: '3s' },
      ],
    });
    expect(ruleFor(policy, 'otp.sent')).toBe(ruleFor(policy, 'otp.resent'));
    expect(ruleFor(policy, 'otp.sent')).toMatchObject({ match: 'otp.*', timeoutMs: 15_000 });
    expect(ruleFor(policy, 'invoice.paid').timeoutMs).toBe(3000);
    expect(verdictOf(policy, { eventType: 'otp.sent', attemptNumber: 3 })).toMatchObject({
      status: 'FAILED',
      rule: 'otp.*',
    });
    expect([scheduleOf(policy, 'otp.sent').length, scheduleOf(policy).length]).toEqual([3, 10]);
  });
});

describe('incidents', () => {
  test('a success on a healthy webhook returns the same health', () => {
    expect(verdictOf(preset('standard'), { outcome: answer(204) }).health).toBe(HEALTHY);
  });

  test('1,000 failures in one incident make one notice', () => {
    const webhook = webhookUnder(preset('standard'));
    for (let second = 0; second < 1000; second++) webhook.attempt(`${second}s`, 500, { attemptNumber: 4 });
    expect(webhook.notices).toEqual(['FAILING 0s']);
  });

  test.each(['standard', 'persistent'])('one bad event among successes makes one failing notice under %s', (name) => {
    const webhook = webhookUnder(preset(name));
    for (const { number, elapsedSeconds } of scheduleOf(preset(name))) {
      expect(webhook.attempt(`${elapsedSeconds}s`, 500, { attemptNumber: number }).disableReason).toBeNull();
      webhook.attempt(`${elapsedSeconds + 1}s`, 200);
    }
    expect(webhook.notices.filter((notice) => notice.startsWith('FAILING'))).toHaveLength(1);
  });

  test('standard notifies after an hour although no delivery has failed four times', () => {
    const webhook = webhookUnder(preset('standard'));
    for (const at of ['0s', '59m', '1h']) webhook.attempt(at, 500);
    expect(webhook.notices).toEqual(['FAILING 1h']);
  });

  test('a delivery that fails for good meets afterAttempts early', () => {
    expect(verdictOf(draft({ backoff: { use: 'table', delays: [] } })).notices).toMatchObject([{ kind: 'FAILING' }]);
  });

  test.each([
    ['persistent', ['FAILING 0s', 'FAILING 2h', 'FAILING 26h']],
    ['standard', ['FAILING 0s', 'RECOVERED 1h', 'FAILING 26h']],
  ])('a success allows another notice under %s, but for the cooldown', (name, notices) => {
    const webhook = webhookUnder(preset(name));
    const attemptNumber = preset(name).definition.notify.afterAttempts;
    for (const [at, status] of Object.entries({ '0s': 500, '1h': 200, '2h': 500, '3h': 200, '26h': 500 })) {
      webhook.attempt(at, status, { attemptNumber });
    }
    expect(webhook.notices).toEqual(notices);
  });

  test('enabling starts a new incident, but not a new notice before repeatAfter', () => {
    const webhook = webhookUnder(preset('persistent'));
    for (const at of ['0s', '3d']) webhook.attempt(at, 500, { attemptNumber: 3 });
    webhook.health = afterEnable(webhook.health);
    for (const at of ['3d1h', '4d']) webhook.attempt(at, 500, { attemptNumber: 5 });
    expect(webhook.notices).toEqual(['FAILING 0s', 'DISABLED 3d', 'FAILING 4d']);
  });

  test('standard disables only once three distinct deliveries have failed in the incident', () => {
    const webhook = webhookUnder(preset('standard'));
    webhook.attempt('1d', 500);
    expect(webhook.attempt('7d', 500, { previousFailureMs: ms('1d') }).disableReason).toBeNull();
    expect(webhook.attempt('7d', 500, { previousFailureMs: ms('1h') }).disableReason).toBeNull();
    expect(webhook.attempt('7d', 500).disableReason).toBe('every attempt has failed for 6d');
  });

  test('probing starts at the 50th failure in a row and ends at a success', () => {
    const policy = preset('standard');
    const webhook = webhookUnder(policy);
    const pace = () => [isProbing(policy, webhook.health), notBeforeMs(policy, webhook.health)];
    for (let failures = 0; failures < 49; failures++) webhook.attempt('1s', 500);
    expect(pace()).toEqual([false, 0]);
    webhook.attempt('2s', 500);
    expect(pace()).toEqual([true, 12_000]);
    webhook.attempt('12s', 200);
    expect(pace()).toEqual([false, 0]);
  });
});
