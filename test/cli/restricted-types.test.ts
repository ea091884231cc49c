import { expect, test } from '@jest/globals';
import { ADMIN_KEY } from '../support/keys.ts';
import { runCli } from '../support/process.ts';
import { useService } from '../support/service.ts';
import { useScratch } from './support.ts';

const service = useService();
const { folder } = useScratch();
const run = (command: string[], document: object) =>
  runCli([...command, command[0] === 'apply' ? '-' : '--file=-', '--url', service.url, '--key', ADMIN_KEY], {
    input: JSON.stringify(document),
    cwd: folder,
  });
const flags = (name: string) => service.api.call(`{ eventType(name: "${name}") { restricted deprecated } }`);
const grants = async () => (await service.api.call('{ tenant(id: "acme") { grantedEvents } }')).grantedEvents;

test('apply carries the flags and grants, and pruning never opens a restricted type', async () => {
  const state = {
    eventTypes: [{ name: 'beta.used', restricted: true, deprecated: true }],
    tenants: [{ id: 'acme', grantedEvents: ['beta.*'] }],
  };
  expect(await run(['apply', '--yes'], state)).toMatchObject({ code: 0 });
  expect([await flags('beta.used'), await grants()]).toEqual([{ restricted: true, deprecated: true }, ['beta.*']]);
  expect((await run(['apply', '--yes'], state)).stdout).toContain('Nothing to change');

  const prune = ['apply', '--prune', '--yes'];
  expect(await run(prune, { eventTypes: [{ name: 'beta.used' }], tenants: [{ id: 'acme' }] })).toMatchObject({
    code: 0,
  });
  expect([await flags('beta.used'), await grants()]).toEqual([{ restricted: true, deprecated: false }, []]);
  expect((await run(prune, { eventTypes: [] })).stderr).toContain('event type beta.used: is restricted');
});

test('import event-types reads deprecated and x-restricted', async () => {
  const withOperation = (post: object) =>
    run(['import', 'event-types'], { openapi: '3.1.0', webhooks: { old: { post } } });
  expect(await withOperation({ deprecated: true, 'x-restricted': true })).toMatchObject({ code: 0 });
  expect(await flags('old')).toEqual({ restricted: true, deprecated: true });
  expect((await withOperation({ 'x-restricted': 'yes' })).stderr).toContain('x-restricted: must be true or false');
});
