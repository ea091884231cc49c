import { expect, test } from '@jest/globals';
import { useService } from '../../support/service.ts';
import { send } from './support.ts';

const service = useService({ limits: { webhooksPerTenant: 1 } });
const put = (tenantId: string, uid: string) =>
  send(service.api, 'PUT /v1/webhooks', { body: { tenantId, uid, url: 'http://127.0.0.1:1/' } });
const HARD_LIMIT = { status: 422, code: 'LIMIT_EXCEEDED' };

test('a tenant that is full is not told to send again', async () => {
  expect((await put('full', 'a')).status).toBe(200);
  expect(await put('full', 'b')).toMatchObject(HARD_LIMIT);
});

test('nor is a webhook with too many live secrets', async () => {
  const { id } = (await put('rotating', 'a')).json.webhook;
  const rotate = () => send(service.api, `POST /v1/webhooks/${id}/rotate-secret`);
  for (let live = 1; live < 5; live++) expect((await rotate()).status).toBe(200);
  expect(await rotate()).toMatchObject(HARD_LIMIT);
});
