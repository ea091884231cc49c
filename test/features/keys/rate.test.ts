import { expect, test } from '@jest/globals';
import { Api } from '../../support/api.ts';
import { useService } from '../../support/service.ts';
import { createLink } from '../portal/support.ts';

// The clock stands still, so no request is ever given back.
const service = useService(
  { limits: { tenantKeyRequestsPerSecond: 2 } },
  { role: 'api', clockOffsetMs: () => -performance.now() },
);

const linkOf = async (maker: Api, tenantId: string) => new Api(service.url, (await createLink(maker, tenantId)).token);
const statusOf = async (api: Api) => (await api.request('{ me { id } }')).status;

test("a tenant's key gains no requests by making links", async () => {
  const key = await service.api.withKey({ scopes: ['WEBHOOKS_WRITE'], tenantId: 'acme' });
  const link = await linkOf(key, 'acme');
  expect([await statusOf(link), await statusOf(link), await statusOf(key)]).toEqual([200, 429, 429]);
});

test("links of one maker do not use up each other's requests across tenants", async () => {
  const [busy, calm] = [await linkOf(service.api, 'busy'), await linkOf(service.api, 'calm')];
  const statuses = [await statusOf(busy), await statusOf(busy), await statusOf(busy), await statusOf(calm)];
  expect(statuses).toEqual([200, 200, 429, 200]);
});
