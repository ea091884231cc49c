import { expect, test } from '@jest/globals';
import { Api } from '../support/api.ts';
import { useService } from '../support/service.ts';
import { eventually, until } from '../support/until.ts';
import { signIn } from './chromium.ts';
import { handsOn, useBrowser } from './support.ts';

const service = useService();
const tab = useBrowser(service);

const MARKUP = `<img src=x onerror=alert(1)><script>alert(2)</script>`;

test('every page shows markup as text, fits a phone and keeps to the security policy', async () => {
  const { page } = tab;
  const { api } = service;
  const tenantId = `../${MARKUP}`;
  const type = '<img/src=x>';
  const payload = `{ "big": 12345678901234567890,\t"price": 1.10, "html": "${MARKUP}" }`;
  const answer = (_, response) => void response.writeHead(410, { 'x-note': MARKUP }).end(MARKUP);
  const hook = await service.hook(answer, { tenantId, description: MARKUP, format: 'RAW' });
  const eventId = await api.publish(tenantId, { type, payload, idempotencyKey: MARKUP });
  await api.call('mutation ($input: SaveEventTypeInput!) { saveEventType(input: $input) { name } }', {
    input: { name: 'described', description: MARKUP },
  });
  await api.withKey({ scopes: ['WEBHOOKS_READ'], name: MARKUP } as never);
  const { id } = await until(async () => (await api.deliveries({ eventId })).find((each) => each.attempts.length));

  await signIn(page, '/', api.token);
  const textByPath = {
    '/': 'Latency in ms',
    '/webhooks': MARKUP,
    [`/webhooks/${hook.id}`]: MARKUP,
    '/deliveries': type,
    '/events': MARKUP,
    [`/events/${eventId}`]: payload,
    '/event-types': MARKUP,
    '/notices': MARKUP,
    '/policies': 'persistent',
    '/policies/standard': 'Wait before the attempt',
    '/policies/standard?tab=versions': 'Version 1',
    '/tenants': MARKUP,
    [`/tenant?${new URLSearchParams({ id: tenantId })}`]: MARKUP,
    '/keys': MARKUP,
    '/outbox': 'Nothing has been refused',
    '/audit': MARKUP,
    '/settings': 'Pause all sending',
    '/explorer': 'Variables',
    [`/deliveries/${id}`]: MARKUP,
  };
  await page.setViewportSize({ width: 360, height: 720 });
  for (const [path, text] of Object.entries(textByPath)) {
    await page.evaluate(`history.pushState(null, '', ${JSON.stringify(path)})`);
    await page.getByRole('main').getByText(text).first().waitFor({ state: 'attached' });
    const found = { path, elements: await page.locator('main :is(img, script)').count() };
    const width = await page.evaluate('document.documentElement.scrollWidth');
    expect({ ...found, width }).toEqual({ path, elements: 0, width: 360 });
  }

  const { block, press } = handsOn(page);
  expect(await block('Response body')).toBe(MARKUP);
  expect(await block('Request body')).toBe(payload);
  await page.getByLabel('Indent').check();
  expect(await block('Request body')).toContain('  "big": 12345678901234567890,\n  "price": 1.10,\n');
  await press('Copy request body');
  expect(await page.evaluate('navigator.clipboard.readText()')).toBe(payload);
  await press('Copy as curl');
  expect(await page.evaluate('navigator.clipboard.readText()')).toContain(`--url '${hook.url}'`);
});

test('the browser enforces the security policy, and these tests notice a breach', async () => {
  await tab.page.goto('/');
  await tab.page.evaluate(`document.body.insertAdjacentHTML('beforeend', '<style>p { color: red }</style>')`);
  await eventually(() => expect(tab.faults).toEqual([expect.stringContaining('style-src')]));
  tab.faults.length = 0;
});

test("a wrong key is refused, and pages and actions follow a key's scopes until it is revoked", async () => {
  const { page } = tab;
  const { see } = handsOn(page);
  const hook = await service.hook();
  const reader = await service.api.withKey({ scopes: ['WEBHOOKS_READ'] });
  await page.goto('/');
  await page.getByLabel('API key').fill('hwk_wrong');
  await page.keyboard.press('Enter');
  await see('This key is not known');

  await signIn(page, `/webhooks/${hook.id}`, ` ${reader.token} `);
  await page.getByRole('heading', { name: hook.url }).waitFor();
  expect(await page.getByRole('button', { name: /Edit|Recover|More actions/ }).count()).toBe(0);
  expect(await page.getByRole('link', { name: /Policies|API keys|Settings/ }).count()).toBe(0);
  await service.api.mutate('revokeApiKey', { id: reader.keyId });
  await see('This key has been revoked');

  await signIn(page, '/', (await service.api.withKey({ scopes: ['EVENTS_PUBLISH'] })).token);
  await page.getByRole('heading', { name: 'API explorer' }).waitFor();
});

test('the keyboard alone finds an event by its idempotency key, and a long list has pages', async () => {
  const { page } = tab;
  const { press, see } = handsOn(page);
  const events = Array.from({ length: 51 }, (_, n) => ({ idempotencyKey: `order-${n}` }));
  const [oldestId] = await service.api.publishMany('many', events);
  await signIn(page, '/events?tenantId=many', service.api.token);
  await press('Next');
  await see(oldestId);
  await press('Previous');
  await see('order-50');

  await page.keyboard.press('/');
  await page.keyboard.type('order-0\n');
  await see(oldestId);
  for (let presses = 0; (await page.locator('tbody a:focus').count()) === 0; presses++) {
    expect(presses).toBeLessThan(40);
    await page.keyboard.press('Tab');
  }
  await page.keyboard.press('Enter');
  await see('It was queued for no webhook');
});

test('an admin pauses sending, mends a refused outbox row and makes a key', async () => {
  const { page } = tab;
  const { dialog, press, see, go, block, submit, finish } = handsOn(page);
  const hook = await service.hook();
  await signIn(page, '/settings', service.api.token);
  await page.getByLabel('Pause all sending').click();
  await finish('Pause sending');
  await see('Sending is paused');
  expect(await service.api.call('{ settings { isPaused } }')).toEqual({ isPaused: true });
  await press('Resume');

  await go('Event types');
  await press('Add event type');
  await dialog.getByLabel('Name').fill('checked');
  await dialog.getByLabel('JSON Schema').fill('{"type":"array"}');
  await finish('Save');
  await service.deps.db.query(`select hookwright.publish('checked', '{"n":1}', $1)`, [hook.tenantId]);
  await until(async () => (await service.api.call('{ refusedEvents { nodes { id } } }')).nodes[0]);
  await page.getByRole('button', { name: 'checked' }).click();
  await press('Delete');
  await finish('Delete event type');
  await go('Outbox');
  await press('Open');
  expect(await block('Payload')).toBe('{"n":1}');
  await finish('Requeue');
  await hook.received(1);

  await go('API keys');
  await press('Create key');
  await dialog.getByRole('textbox', { name: 'Name' }).fill('Backend');
  await dialog.getByRole('checkbox', { name: 'Publish' }).check();
  await submit('Create key');
  const made = new Api(service.url, (await block('API key'))!);
  expect(await made.call('{ me { name scopes } }')).toEqual({ name: 'Backend', scopes: ['EVENTS_PUBLISH'] });
});

test('the explorer completes, runs a query and follows a subscription', async () => {
  const { page } = tab;
  const { press, see, block } = handsOn(page);
  await signIn(page, '/explorer', service.api.token);
  await page.getByRole('textbox', { name: 'Operation', exact: true }).fill('{ settings { isP');
  await page.keyboard.press('Control+Space');
  await page.getByRole('option', { name: 'isPaused' }).click();
  await page.keyboard.insertText('}}');
  await page.keyboard.press('Control+Enter');
  expect(JSON.parse((await block('Answer'))!)).toEqual({ data: { settings: { isPaused: false } } });

  await page.getByText('Subscription', { exact: true }).click();
  await press('Use webhookUpdated');
  await press('Run');
  await see('Listening');
  await eventually(async () => {
    await service.hook(200, { description: 'Seen live' });
    expect(await block('Answer')).toContain('Seen live');
  });
  await press('Stop');
  await page.getByRole('button', { name: 'Run' }).waitFor();
});
