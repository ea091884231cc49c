import { expect, test } from '@jest/globals';
import { createLink } from '../features/portal/support.ts';
import { useService } from '../support/service.ts';
import { signIn } from './chromium.ts';
import { handsOn, savePolicy, useBrowser } from './support.ts';

const broken = {
  name: 'broken',
  sign(): never {
    throw new Error('The vault is sealed');
  },
};
const service = useService({ signers: [broken] });
const tab = useBrowser(service);

test('a delivery whose filter could not decide shows no request, raises a notice, and is sent by Retry', async () => {
  const { page } = tab;
  const { press, see, go } = handsOn(page);
  const hook = await service.hook(200, { filter: 'payload.total > 100' });
  await service.api.publish(hook.tenantId, { payload: '{"total":"50"}' });
  await page.goto((await createLink(service.api, hook.tenantId)).url);

  await go('Notices');
  await page.getByLabel('Kind').selectOption('Filter undecided');
  await see('Not mailed: the service has no mail server');

  await go('Deliveries');
  await page.getByRole('row', { name: /Failed/ }).click();
  await page.getByRole('heading', { name: 'Filter undecided' }).waitFor();
  await see('No request was made');
  expect(await page.getByText(/Request headers|Decided by/).count()).toBe(0);
  await press('Retry');
  await hook.received(1);
});

test('a signer that throws is named in the list, on the webhook and on its delivery', async () => {
  const { page } = tab;
  const hook = await service.hook(200, { signer: broken.name });
  await service.api.publish(hook.tenantId);
  await signIn(page, '/', service.api.token);

  await page
    .getByRole('region', { name: 'Needs attention' })
    .getByRole('row', { name: /Service fault/ })
    .click();
  await page
    .getByRole('alert', { name: 'A fault of this service' })
    .getByText(/signer/)
    .waitFor();
  await page.getByRole('row', { name: /Pending/ }).click();
  await page
    .getByRole('status')
    .getByText(/signer/)
    .waitFor();
});

test('a policy that gives up only on 500 shows its whole schedule', async () => {
  await savePolicy(service, 'picky', { responses: { use: 'status-rules', terminal: [500] } });
  await signIn(tab.page, '/policies', service.api.token);
  await tab.page.getByRole('row', { name: /picky 10 attempts over 3d/ }).waitFor();
});
