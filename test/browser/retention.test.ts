import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { createDatabase } from '../support/database.ts';
import { startTestService, useService } from '../support/service.ts';
import { signIn } from './chromium.ts';
import { handsOn, useBrowser } from './support.ts';

let database: Awaited<ReturnType<typeof createDatabase>>;
const keeping = (keep: string) => ({
  databaseUrl: database.url,
  policies: { own: { retention: { use: 'window', keep } } },
  defaultPolicy: 'own',
});

beforeAll(async () => {
  database = await createDatabase();
  const earlier = await startTestService(keeping('30d'));
  const hook = await earlier.hook();
  await earlier.api.publish(hook.tenantId);
  await hook.received(1);
  await earlier.stop();
});
const service = useService(() => keeping('1d'));
const tab = useBrowser(service);
afterAll(() => database.drop());

test('Settings says what a shorter retention in the config file would delete, and confirms it', async () => {
  const { dialog, press, finish } = handsOn(tab.page);
  await signIn(tab.page, '/settings', service.api.token);
  await press('Confirm');
  await dialog.getByText('would delete 1 delivery').waitFor();
  await finish('Shorten retention');
  await tab.page.getByText('The config file shortens retention').waitFor({ state: 'detached' });
  expect(await service.api.call('{ settings { unconfirmedRetention } }')).toEqual({ unconfirmedRetention: null });
});
