import { describe, expect, test } from '@jest/globals';
import { useService } from '../../support/service.ts';
import { ask, delays, keep, settled } from '../policy-store/support.ts';

const service = useService({ policies: { house: delays('1m') } });

describe('simulating', () => {
  test('a draft gives its schedule and its timeline, and is not saved', async () => {
    const { api } = service;
    const definition = JSON.stringify(delays('1h', '2h'));
    const { schedule } = await ask(api, 'draftPolicy', { definition }, 'schedule { elapsedSeconds }');
    expect(schedule.map(({ elapsedSeconds }) => elapsedSeconds)).toEqual([0, 3600, 10_800]);
    const { timeline } = await api.call(
      'query ($input: SimulatePolicyInput!) { simulatePolicy(input: $input) { timeline { kind noticeKind attempt { status } } } }',
      { input: { definition, script: '500 for two hours, then 200' } },
    );
    expect(timeline.map((entry) => entry.noticeKind ?? entry.attempt.status)).toEqual([
      500,
      500,
      'FAILING',
      200,
      'RECOVERED',
    ]);
    await ask(api, 'draftPolicy', { definition, name: 'unsaved' }, 'name');
    expect(await ask(api, 'policy', { name: 'unsaved' }, 'name')).toBeNull();
  });

  test('a replay tells what a draft would have done with recorded attempts', async () => {
    const { api } = service;
    const since = service.now();
    const flaky = await service.hook(500, { policy: 'house' });
    const { tenantId } = flaky;
    const gone = await service.hook(410, { tenantId });
    await api.publish(tenantId);
    const [{ id }] = await settled(api, flaky.id, 'ATTEMPTING');
    await settled(api, gone.id, 'ATTEMPTING');
    flaky.answer = 200;
    await service.advance('1m');
    await settled(api, flaky.id, 'DELIVERED');
    await service.advance('2h');

    const replay = (input) =>
      api.call(
        `query ($input: ReplayPolicyInput!) { replayPolicy(input: $input) {
          attempts attemptsAvoided givenUpButDelivered { samples { deliveryId } } spared { count }
          notices { failing { count } } deleted { deliveries attempts } cutShortAt
        } }`,
        { input: { since, tenantId, ...input } },
      );
    const definition = JSON.stringify({ ...delays(), ...keep('1h'), responses: { use: 'status-rules' } });
    expect(await replay({ definition })).toEqual({
      attempts: 3,
      attemptsAvoided: 1,
      givenUpButDelivered: { samples: [{ deliveryId: id }] },
      spared: { count: 1 },
      notices: { failing: { count: 2 } },
      deleted: { deliveries: 1, attempts: 2 },
      cutShortAt: null,
    });
    expect(await replay({ name: 'house', decidedBy: 'house' })).toMatchObject({
      attempts: 2,
      attemptsAvoided: 0,
      deleted: { attempts: 0 },
    });
    expect(await replay({ name: 'house', since: service.now() })).toMatchObject({ attempts: 0 });
  });
});
