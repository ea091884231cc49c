import { expect, test } from '@jest/globals';
import { useService } from '../support/service.ts';
import { signIn } from './chromium.ts';
import { expectAccessible, recordMutations, useBrowser } from './support.ts';
import { formOn } from './webhook-form.ts';

const service = useService();
const tab = useBrowser(service);

test("a customer's endpoint is entered with its ids, envelope, signer and secret, and found by its uid", async () => {
  const { page } = tab;
  const { api } = service;
  const { field, unfold, press, submit, finish, see, go, block, choose, shownId } = formOn(page);
  const endpoint = service.receiver.endpoint();
  await service.hook();
  await signIn(page, '/webhooks', api.token);
  await press('Add webhook');
  await field('URL').fill(endpoint.url);
  await unfold('Body', 'Signing', 'Your own id');
  await field('Channels').fill('eu');
  await field('Id as').fill('id');
  await field('Time as').clear();
  await field('Signer').selectOption('stripe');
  await field('Signing secret').fill('thirteen-byte');
  await field('Uid').fill('ep_42');
  await field('Metadata').fill('{"account":12345678901234567890}');
  await field('Start disabled').check();
  await expectAccessible(page);
  await submit('Add webhook');
  expect(await block('Signing secret')).toBe('thirteen-byte');
  await finish('Done');
  expect(await api.webhook(shownId(), 'uid metadata channels signer status envelope { id timestamp }')).toEqual({
    uid: 'ep_42',
    metadata: '{"account":12345678901234567890}',
    channels: ['eu'],
    signer: 'stripe',
    status: 'DISABLED',
    envelope: { id: 'id', timestamp: null },
  });
  await see('id, type, data');
  await page.getByText('More details').click();
  expect(await block('Metadata')).toContain('12345678901234567890');

  await choose('Rotate secret');
  await field('Signing secret').fill('the-next-secret');
  await submit('Rotate secret');
  expect(await block('Signing secret')).toBe('the-next-secret');
  await finish('Done');

  const sent = recordMutations(page);
  await press('Edit');
  await unfold('Body', 'Your own id');
  await field('Format').selectOption('CLOUDEVENTS');
  await field('Metadata').clear();
  await finish('Save');
  expect(sent.map(({ variables }) => variables.input)).toEqual([{ format: 'CLOUDEVENTS', metadata: null }]);

  await go('Webhooks');
  await page.locator('tbody tr').nth(1).waitFor();
  await page.getByLabel('Uid', { exact: true }).fill('ep_42');
  await page.keyboard.press('Enter');
  await page.locator('tbody tr').nth(1).waitFor({ state: 'detached' });
  expect(await page.locator('tbody tr').textContent()).toContain('Disabled');
});

test('a transform is previewed as it is typed, on a recent event or an example, and the preview is what arrives', async () => {
  const { page } = tab;
  const { api } = service;
  const { dialog, field, unfold, press, finish, see, block } = formOn(page);
  const endpoint = service.receiver.endpoint();
  const hook = await api.createWebhook({ url: endpoint.url, tenantId: 'shop' });
  const publish = () =>
    api.call('mutation ($input: PublishInput!) { publish(input: $input) { deliveryCount } }', {
      input: { tenantId: 'shop', type: 'order.paid', payload: '{"total":9007199254740993}' },
    });
  await publish();
  await endpoint.received(1);
  await api.call('mutation ($input: SaveEventTypeInput!) { saveEventType(input: $input) { name } }', {
    input: { name: 'order.sent', example: '{"carrier":"Owl"}' },
  });
  const previewed = (text: string) => dialog.getByRole('group', { name: 'Preview' }).getByText(text).waitFor();
  await signIn(page, `/webhooks/${hook.id}`, api.token);
  await press('Edit');
  await unfold('Body');
  await field('Transform to').selectOption('Your own expression');
  await field('Expression').fill('{"sum": payload.total}');
  await previewed('"sum": 9007199254740993');
  await field('Try it on').selectOption('Example of order.sent');
  await previewed('"sum": null');
  await field('Expression').fill('{"sum": payload.');
  await see('Nothing would be sent');
  await expectAccessible(page);
  await field('Expression').fill('{"sum": payload.total}');

  for (const [name, part] of [
    ['Slack', 'blocks'],
    ['Discord', 'allowed_mentions'],
    ['Teams', 'AdaptiveCard'],
  ]) {
    await field('Transform to').selectOption(name.toLowerCase());
    await previewed(part);
    expect(await block('Preview')).toContain('Owl');
  }
  await field('Transform to').selectOption('Your own expression');
  expect(await field('Expression').inputValue()).toBe('{"sum": payload.total}');
  await finish('Save');
  await see('Made by a transform');
  await publish();
  expect(String((await endpoint.received(2))[1].body)).toBe('{"sum":9007199254740993}');
});

test("a destination's form is drawn from its module, and a secret is kept until it is retyped or removed", async () => {
  const { page } = tab;
  const { api } = service;
  const { field, press, submit, finish, see, chooseDestination, shownId } = formOn(page);
  const sent = recordMutations(page);
  const sentOptions = () =>
    JSON.parse((sent.at(-1)!.variables.input as { destination: { options: string } }).destination.options);
  const broker = new URL(service.receiver.endpoint().url).host;
  await signIn(page, '/webhooks?tenantId=queues', api.token);
  await press('Add webhook');
  await chooseDestination('kafka');
  await field('Brokers').fill(broker);
  await field('Topic').fill('no spaces');
  await field('Username').fill('me');
  await field('Password').fill('first');
  await submit('Add webhook');
  await field('Topic').and(page.locator('[aria-invalid=true]')).waitFor();
  await expectAccessible(page);
  await field('Topic').fill('orders');
  await submit('Add webhook');
  await finish('Done');
  await see(`kafka+tls://${broker}/orders`);

  await press('Edit');
  expect(await field('Password').inputValue()).toBe('');
  await field('Password').fill('typo');
  await field('Password').clear();
  await field('Topic').fill('invoices');
  await finish('Save');
  expect(sentOptions()).toEqual({ brokers: [broker], topic: 'invoices', username: 'me', password: '****' });
  await see(`kafka+tls://${broker}/invoices`);

  await press('Edit');
  await field('Username').clear();
  await press('Remove the stored secret');
  await finish('Save');
  expect(sentOptions()).toEqual({ brokers: [broker], topic: 'invoices' });

  const { url } = service.receiver.endpoint();
  await press('Edit');
  await field('Send to').selectOption('An HTTP endpoint');
  await field('URL').fill(url);
  await finish('Save');
  expect(await api.webhook(shownId(), 'url destination { use }')).toEqual({ url, destination: null });
});
