import { expect, test } from '@jest/globals';
import { dispatchWaiting } from '../../../src/features/notices/dispatch.ts';
import { claimMails } from '../../../src/features/notices/sql/mail.ts';
import { lockFinalFailures } from '../../../src/features/notices/sql/notices.ts';
import { raiseNotices } from '../../../src/queue/raise-notices.ts';
import { useService } from '../../support/service.ts';
import { noticeAbout, noticesOf } from './support.ts';

// With no jobs running, each test takes a single round itself.
const service = useService({}, { role: 'api' });

test("a notice and its mail go out in the first round, behind any number of another tenant's", async () => {
  const { deps, api } = service;
  const noisy = await service.hook(200, { tenantId: 'a', notifyEmails: ['noisy@example.com'] });
  const quiet = await service.hook(200, { tenantId: 'z', notifyEmails: ['quiet@example.com'] });
  await raiseNotices(deps, deps.db, [...Array(5000).fill(noticeAbout(noisy)), noticeAbout(quiet)]);
  expect(await dispatchWaiting(deps, true, 0)).toBe(501);
  expect(await noticesOf(api, { tenantId: 'z' })).toMatchObject([{ isDispatched: true }]);
  expect(await claimMails(deps.db, service.now(), 1, 1000)).toMatchObject([{ address: 'quiet@example.com' }]);
});

test("a final failure is taken in the first round, and each tenant's in order", async () => {
  await service.deps.db.query(
    `insert into final_failure (tenant_id, delivery_id, cycle, number)
     select case when n <= 5000 then 'a' else 'z' end, 'dlv_' || n, 1, 1 from generate_series(1, 5001) n`,
  );
  const taken = await lockFinalFailures(service.deps.hot, 4);
  expect(taken.map(({ deliveryId }) => deliveryId)).toEqual(['dlv_1', 'dlv_2', 'dlv_5001']);
});
