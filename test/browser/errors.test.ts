import { expect, test } from '@jest/globals';
import { useService } from '../support/service.ts';
import { signIn } from './chromium.ts';
import { expectAccessible, handsOn, savePolicy, useBrowser } from './support.ts';

const service = useService();
const tab = useBrowser(service);

/** Waits for the error that describes the dialog's field with this label. */
async function errorAt(label: string, text: string | RegExp) {
  const { dialog } = handsOn(tab.page);
  const error = dialog.getByRole('alert').filter({ hasText: text });
  await error.waitFor();
  const input = dialog.locator(`[aria-invalid=true][aria-describedby~="${await error.getAttribute('id')}"]`);
  expect(await input.and(dialog.getByLabel(label)).count()).toBe(1);
}

test("a refusal stands beside its field, in the form's words", async () => {
  const { page } = tab;
  const { dialog, press, submit, see } = handsOn(page);
  const hook = await service.hook();
  await signIn(page, `/tenant?id=${hook.tenantId}`, service.api.token);
  await press('Edit');
  await dialog.getByLabel('Requests at once').fill('2.5');
  await submit('Save');
  await errorAt('Requests at once', /^Requests at once must be a whole number\.$/);
  await expectAccessible(page);
  await dialog.getByLabel('Requests at once').fill('0');
  await submit('Save');
  await errorAt('Requests at once', /^Requests at once is 0\. .* or leave it empty for the default\.$/);

  await savePolicy(service, 'taken', {});
  await page.goto('/new-policy');
  await press('Save as new');
  await dialog.getByLabel('Name').fill('taken');
  await submit('Save');
  await errorAt('Name', 'Name is taken');

  await page.goto('/deliveries?responseStatus=4xx');
  await see('HTTP status is "4xx". Give one status');
});

test("Publish shows all of a payload's mistakes, and takes a message id and channels", async () => {
  const { page } = tab;
  const { dialog, press, submit, finish, see, go } = handsOn(page);
  const { tenantId } = await service.hook();
  await service.api.publish(tenantId, { type: 'unrelated' });
  const schema = JSON.stringify({ required: ['id'], properties: { a: { type: 'string' }, b: { minimum: 1 } } });
  await service.api.call('mutation ($input: SaveEventTypeInput!) { saveEventType(input: $input) { name } }', {
    input: { name: 'strict', schema },
  });
  await signIn(page, `/events?tenantId=${tenantId}`, service.api.token);
  await press('Publish event');
  await dialog.getByRole('combobox', { name: 'Event type' }).fill('strict');
  await dialog.getByLabel('Payload').fill('{"a":1,"b":0}');
  await submit('Publish');
  await errorAt('Payload', /required property 'id'; \/a must be string; \/b must be >= 1/);

  await dialog.getByLabel('Payload').fill('{"id":1}');
  await dialog.getByRole('combobox', { name: 'Channels' }).fill('europe');
  await dialog.getByLabel('Message id').fill('msg_1');
  await finish('Publish');
  await see('europe');
  await go('Events');
  await see('unrelated');
  for (const query of ['channel=europe', 'messageId=msg_1']) {
    await page.goto(`/events?${query}`);
    await page.getByRole('row', { name: /msg_1 europe/ }).waitFor();
    expect(await page.getByRole('row').count()).toBe(2);
  }
});

test('a mistyped tenant is refused, and a key starts with no scope', async () => {
  const { page } = tab;
  const { dialog, press, submit } = handsOn(page);
  await service.hook(200, { tenantId: 'acme' });
  await signIn(page, '/keys', service.api.token);
  await press('Create key');
  await dialog.getByRole('textbox', { name: 'Name' }).fill('Backend');
  await submit('Create key');
  await errorAt('Publish', 'Tick at least one');
  await dialog.getByRole('checkbox', { name: 'Publish' }).check();
  await dialog.getByRole('combobox', { name: 'Tenant' }).fill('acmee');
  await submit('Create key');
  await errorAt('Tenant', 'There is no "acmee"');

  await page.goto('/policies/standard');
  await press('Assign');
  await dialog.getByRole('combobox', { name: 'Tenant' }).fill('acmee');
  await submit('Assign');
  await errorAt('Tenant', 'There is no "acmee"');
  expect(await service.api.call('{ tenant(id: "acmee") { id } }')).toBeNull();
});
