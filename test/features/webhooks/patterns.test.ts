import { expect, test } from '@jest/globals';
import { useService } from '../../support/service.ts';

const service = useService();

/** 250 characters each. */
const types = (count: number) => Array.from({ length: count }, (_, n) => `t${n}.`.padEnd(250, 'x'));

test("a tenant's patterns may have 16 million characters together", async () => {
  const { api } = service;
  const { url } = service.receiver.endpoint();
  const create = (count: number, tenantId = 'wide') =>
    api.createWebhook({ tenantId, url, subscribedEvents: types(count) });
  const full = await create(1000);
  for (let made = 1; made < 64; made++) await create(1000);

  const refusal = { code: 'LIMIT_EXCEEDED', message: expect.stringMatching(/^subscribedEvents: /) };
  await expect(create(9)).rejects.toMatchObject(refusal);
  const short = await create(8);
  await expect(api.updateWebhook(short.id, { subscribedEvents: types(9) })).rejects.toMatchObject(refusal);
  await create(1000, 'neighbour');
  await api.updateWebhook(full.id, { subscribedEvents: types(999) });

  await api.mutate('deleteWebhook', { id: full.id });
  await api.updateWebhook(short.id, { subscribedEvents: types(1000) });
}, 120_000);
