import { expect, jest, test } from '@jest/globals';
import { ADMIN_KEY } from '../support/keys.ts';
import { runCli } from '../support/process.ts';
import { useService } from '../support/service.ts';

jest.setTimeout(120_000);
const service = useService({ limits: { webhooksPerTenant: 1002 } });

test("the check counts a tenant's webhooks across batches, so nothing is imported in part", async () => {
  await service.api.createWebhook({ tenantId: 'acme', url: 'http://127.0.0.1:1/' });
  const rows = Array.from({ length: 1002 }, (_, index) => `acme,http://127.0.0.1:1/${index}`);
  const { code, stderr } = await runCli(
    ['import', 'webhooks', '--file', '-', '--url', service.url, '--key', ADMIN_KEY],
    { input: ['tenantId,url', ...rows].join('\n') },
  );
  expect(code).toBe(1);
  expect(stderr).toMatch(/line 1003: Its tenant would have too many webhooks/i);
  expect(stderr).toContain('Found 1 problem. Nothing was changed.');
});
