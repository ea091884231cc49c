import { expect, test } from '@jest/globals';
import { useService } from '../support/service.ts';
import { signIn } from './chromium.ts';
import { handsOn, recordMutations, savePolicy, useBrowser } from './support.ts';

const service = useService();
const tab = useBrowser(service);

const setting = (name: string) => tab.page.getByRole('group', { name, exact: true }).first();

function saveEventType(input: object) {
  return service.api.call('mutation ($input: SaveEventTypeInput!) { saveEventType(input: $input) { name } }', {
    input,
  });
}

async function editWebhook(id: string) {
  await signIn(tab.page, `/webhooks/${id}`, service.api.token);
  await handsOn(tab.page).press('Edit');
  await tab.page.getByText('More settings').click();
}

test('"1,000" is a thousand, and text that is no number is refused and stays', async () => {
  const { page } = tab;
  const { dialog, press, see, submit, finish } = handsOn(page);
  const hook = await service.hook();
  const sent = recordMutations(page);
  await editWebhook(hook.id);
  const rate = dialog.getByLabel('Requests a second');
  await rate.pressSequentially('1k');
  await submit('Save');
  await see('Requests a second: "1k" is not a clear number');
  expect(await rate.inputValue()).toBe('1k');
  await rate.clear();
  await rate.pressSequentially('1,000');
  await finish('Save');
  expect(await service.api.webhook(hook.id, 'ratePerSecond')).toEqual({ ratePerSecond: 1000 });

  await press('Recover');
  await dialog.getByLabel('Events a second').pressSequentially('1,5');
  await see('"1,5" is not a clear number');
  expect(await dialog.getByRole('button', { name: 'Recover' }).isDisabled()).toBe(true);
  await dialog.getByLabel('Events a second').pressSequentially('00');
  await finish('Recover');
  expect(sent.at(-1)).toMatchObject({ name: 'Recover', variables: { input: { ratePerSecond: 1500 } } });

  await page.goto(`/tenant?id=${hook.tenantId}`);
  await press('Edit');
  await dialog.getByLabel('Requests at once').pressSequentially('1,000');
  await submit('Save');
  expect(sent.at(-1)).toMatchObject({ name: 'SaveTenant', variables: { input: { maxConcurrency: 1000 } } });
});

test('delays and statuses can be typed with spaces between them, as the docs write them', async () => {
  const { page } = tab;
  const { press, see, finish } = handsOn(page);
  await savePolicy(service, 'spaced', {
    backoff: { use: 'table', delays: ['1h 30m'] },
    responses: { use: 'status-rules' },
  });
  await signIn(page, '/policies/spaced', service.api.token);
  const delays = page.getByLabel('Delays');
  expect(await delays.inputValue()).toBe('1h30m');
  await delays.clear();
  await delays.pressSequentially('30s 2m 10m 1h');
  await see('5 attempts over 1h 12m');
  await setting('Responses').getByLabel('Terminal').pressSequentially('404 410, 3xx');
  await press('Review and save');
  await finish('Save');
  expect(JSON.parse((await service.api.call('{ policy(name: "spaced") { written } }')).written)).toEqual({
    backoff: { use: 'table', delays: ['30s', '2m', '10m', '1h'] },
    responses: { use: 'status-rules', terminal: [404, 410, '3xx'] },
  });
});

test("a mask never becomes part of a header or a URL's password", async () => {
  const { page } = tab;
  const { dialog, see, submit, finish } = handsOn(page);
  const endpoint = service.receiver.endpoint();
  const headers = ['x-first', 'x-second'].map((name) => ({ name, value: 'old' }));
  const hook = await service.api.createWebhook({ url: endpoint.url.replace('//', '//user:old@'), headers });
  const sent = recordMutations(page);
  await editWebhook(hook.id);
  await dialog.getByLabel('Header value').first().press('End');
  await page.keyboard.type('new');
  const url = dialog.getByLabel('URL');
  await url.fill((await url.inputValue()).replace('****', '****new'));
  await submit('Save');
  await see('**** stands for the stored password');
  await url.fill((await url.inputValue()).replace('****', ''));
  await finish('Save');

  expect(sent.map(({ variables }) => variables.input)).toEqual([
    { url: endpoint.url.replace('//', '//user:new@'), headers: [{ name: 'x-first', value: 'new' }] },
  ]);
  await service.api.publish(hook.tenantId);
  const [request] = await endpoint.received(1);
  expect(request.headers).toMatchObject({
    'x-first': 'new',
    'x-second': 'old',
    authorization: `Basic ${btoa('user:new')}`,
  });
});

test('an edit keeps what someone else changed meanwhile', async () => {
  const { page } = tab;
  const { api } = service;
  const { dialog, press, finish } = handsOn(page);
  const hook = await service.hook(200, { ratePerSecond: 5 });
  await editWebhook(hook.id);
  await api.updateWebhook(hook.id, { ratePerSecond: 7 });
  await dialog.getByLabel('Description').fill('Mine');
  await finish('Save');
  expect(await api.webhook(hook.id, 'description ratePerSecond')).toEqual({ description: 'Mine', ratePerSecond: 7 });

  await page.goto(`/tenant?id=${hook.tenantId}`);
  await press('Edit');
  const theirs = { contacts: ['ops@example.com'], allowNetworks: ['10.1.0.0/16'], maxConcurrency: 3 };
  await api.call('mutation ($id: ID!, $input: TenantInput!) { saveTenant(id: $id, input: $input) { id } }', {
    id: hook.tenantId,
    input: theirs,
  });
  await dialog.getByLabel('Name').fill('Mine');
  await finish('Save');
  expect(await api.call(`{ tenant(id: "${hook.tenantId}") { name contacts allowNetworks maxConcurrency } }`)).toEqual({
    name: 'Mine',
    ...theirs,
  });

  await saveEventType({ name: 'shared', example: '{"old":1}' });
  await page.goto('/event-types');
  await page.getByRole('button', { name: 'shared' }).click();
  await press('Edit');
  await saveEventType({ name: 'shared', schema: '{"type":"object"}' });
  await dialog.getByLabel('Description').fill('Mine');
  await dialog.getByLabel('Example payload').clear();
  await finish('Save');
  expect(await api.call('{ eventTypes { description example schema } }')).toContainEqual({
    description: 'Mine',
    example: null,
    schema: '{"type":"object"}',
  });
});

test("a type's example fills in the payload only until one is typed", async () => {
  const { page } = tab;
  const { dialog, press } = handsOn(page);
  for (const name of ['first', 'second']) await saveEventType({ name, example: `"${name}"` });
  await signIn(page, '/events', service.api.token);
  await press('Publish event');
  const payload = dialog.getByLabel('Payload');
  async function chooseType(name: string) {
    await dialog.getByRole('combobox', { name: 'Event type' }).fill(name.slice(0, 3));
    await page.getByRole('option', { name }).click();
  }
  await chooseType('first');
  expect(await payload.inputValue()).toBe('"first"');
  await payload.fill('"mine"');
  await chooseType('second');
  expect(await payload.inputValue()).toBe('"mine"');
  await press("Replace with this type's example");
  expect(await payload.inputValue()).toBe('"second"');
});
