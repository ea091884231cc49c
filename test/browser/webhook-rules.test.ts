import { expect, test } from '@jest/globals';
import { createLink } from '../features/portal/support.ts';
import { useService } from '../support/service.ts';
import { signIn } from './chromium.ts';
import { recordMutations, useBrowser } from './support.ts';
import { formOn } from './webhook-form.ts';

const DEFAULTS = {
  subscribedEvents: ['invoice.*'],
  format: 'BATCH' as const,
  batchSize: 20,
  signer: 'tagged',
  ordered: true,
};
const FIELDS = Object.keys(DEFAULTS).join(' ');

const service = useService({
  signers: [{ name: 'tagged', sign: () => ({ 'X-Tag': 'acme' }) }],
  webhooks: {
    defaults: { ...DEFAULTS, envelope: { id: 'id' }, signatureScheme: 'ED25519' },
    locked: ['format', 'batchSize', 'envelope', 'transform', 'signer', 'secret'],
    httpsOnly: true,
  },
});
const tab = useBrowser(service);
const secureUrl = () => service.receiver.endpoint().url.replace('http:', 'https:');

test("a webhook made in the portal gets the operator's defaults, and what is locked is not shown", async () => {
  const { page } = tab;
  const { dialog, field, unfold, go, press, submit, finish, see, block, choose, shownId } = formOn(page);
  const sent = recordMutations(page);
  const url = secureUrl();
  await page.goto((await createLink(service.api, 'acme')).url);
  await go('Webhooks');
  await press('Add webhook');
  await see('It must start with https://');
  await dialog.getByText('invoice.*', { exact: true }).waitFor();
  await field('URL').fill(url);
  await unfold('Signing');
  expect(await field('Deliver in order').isChecked()).toBe(true);
  expect(await field('Signature').inputValue()).toBe('ED25519');
  expect(await dialog.textContent()).not.toMatch(/Body|Format|batch|envelope|Transform|Signer|Signing secret/);
  await submit('Add webhook');
  expect(await block('Public key')).toMatch(/^whpk_/);
  await finish('Done');
  expect(sent.map(({ variables }) => variables.input)).toEqual([{ url }]);
  expect(await service.api.webhook(shownId(), `${FIELDS} envelope { id }`)).toEqual({
    ...DEFAULTS,
    envelope: { id: 'id' },
  });

  await see('in order');
  expect(await page.locator('dl').first().textContent()).not.toMatch(/tagged|Batch/);
  await choose('Rotate secret');
  await field('Keep the old secret for').waitFor();
  expect(await field('Signing secret').count()).toBe(0);
});

test('an admin can choose no signer, all events and the standard envelope against the defaults', async () => {
  const { page } = tab;
  const { field, unfold, press, submit, finish, shownId } = formOn(page);
  await signIn(page, '/webhooks', service.api.token);
  await press('Add webhook');
  await field('URL').fill(secureUrl());
  await unfold('Body', 'Signing');
  await field('Events').press('Backspace');
  await field('Deliver in order').uncheck();
  await field('Id as').fill('event_id');
  await field('Signer').selectOption({ label: 'None' });
  await submit('Add webhook');
  await finish('Done');
  expect(await service.api.webhook(shownId(), `${FIELDS} envelope { id }`)).toEqual({
    ...DEFAULTS,
    subscribedEvents: ['*'],
    signer: null,
    ordered: false,
    envelope: null,
  });
});
