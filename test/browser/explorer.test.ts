import { expect, test } from '@jest/globals';
import { useService } from '../support/service.ts';
import { eventually } from '../support/until.ts';
import { signIn } from './chromium.ts';
import { expectAccessible, handsOn, useBrowser } from './support.ts';

const service = useService();
const tab = useBrowser(service);

const editor = (name = 'Operation') => tab.page.getByRole('textbox', { name, exact: true });
const status = (text: string) => tab.page.getByRole('main').getByRole('status').getByText(text).waitFor();
const stored = (page = tab.page) => page.evaluate('JSON.stringify([localStorage, sessionStorage])');

async function write(text: string, name?: string) {
  await editor(name).press('Control+a');
  await tab.page.keyboard.insertText(text);
}

test('a subscription says when it has stopped, and keeps its updates', async () => {
  const { page } = tab;
  const { press, block } = handsOn(page);
  await signIn(page, '/explorer', service.api.token);
  await write('subscription { webhookUpdated { description } }');
  await press('Run');
  await status('Listening');
  await press('Stop');
  await status('Stopped');
  expect(await page.getByText('Listening').count()).toBe(0);

  await press('Run');
  await eventually(async () => {
    await service.hook(200, { description: 'Seen live' });
    expect(await page.getByText('Seen live').count()).toBe(1);
  });
  await press('Stop');
  await status('Stopped');
  expect(await block('Answer')).toContain('Seen live');
  await expectAccessible(page);
});

test('a server that is down or hangs is told in words', async () => {
  const { page } = tab;
  const { press, see } = handsOn(page);
  await signIn(page, '/explorer', service.api.token);
  await write('subscription { webhookUpdated { id } }');
  await tab.context.setOffline(true);
  await press('Run');
  await see('The server cannot be reached. Check that it is running');
  await tab.context.setOffline(false);

  await page.route('**/graphql', () => {});
  await write('{ me { name } }');
  await press('Run');
  await status('Waiting');
  await press('Stop');
  await status('Stopped');
  await page.getByRole('button', { name: 'Run' }).waitFor();
});

test('of several operations, the one at the cursor or the chosen one runs', async () => {
  const { page } = tab;
  const { press, see, block } = handsOn(page);
  await signIn(page, '/explorer', service.api.token);
  await write('query Who { me { tenantId } }\nquery Paused { settings { isPaused } }');
  await page.keyboard.press('Control+Enter');
  expect(JSON.parse((await block('Answer'))!)).toEqual({ data: { settings: { isPaused: false } } });
  await page.getByLabel('Operation to run').selectOption('Who');
  await press('Run');
  await see('"tenantId": null');
  await expectAccessible(page);
});

test('typing over selected text keeps to the content security policy', async () => {
  const { page } = tab;
  await signIn(page, '/explorer', service.api.token);
  await write('query { me { name } }');
  await editor().getByText('query').dblclick();
  await page.keyboard.type('x');
  await editor().getByText('name').dblclick();
  await page.keyboard.type('(');
  expect(await editor().textContent()).toBe('x { me { (name) } }');

  await write('query { me { name } }');
  await page.keyboard.press('Control+a');
  const input = await tab.context.newCDPSession(page);
  await input.send('Input.imeSetComposition', { text: 'に', selectionStart: 1, selectionEnd: 1 });
  await input.send('Input.insertText', { text: '日' });
  expect(await editor().textContent()).toBe('日');
  expect(tab.faults).toEqual([]);
});

test('the text outlasts leaving and a reload, stays in its tab, and goes when any tab signs out', async () => {
  const { page } = tab;
  const { go, press } = handsOn(page);
  await signIn(page, '/explorer', service.api.token);
  await press('Sign out');
  await signIn(page, '/explorer', service.api.token);
  await write('{ mine }');
  await write('{"secret":"hunter2"}', 'Variables');
  await go('Policies');
  await go('API explorer');
  expect(await editor().textContent()).toBe('{ mine }');
  await page.reload();
  expect(await editor('Variables').textContent()).toBe('{"secret":"hunter2"}');

  const other = await tab.context.newPage();
  await other.goto('/explorer');
  await other.getByRole('textbox', { name: 'Variables' }).fill('{"secret":"swordfish"}');
  await other.reload();
  await handsOn(other).see('swordfish');
  expect(await stored(other)).not.toContain('hunter2');
  await handsOn(other).press('Sign out');
  for (const each of [page, other]) {
    await each.getByLabel('API key').waitFor();
    expect(await stored(each)).not.toMatch(/hunter2|swordfish/);
  }
});
