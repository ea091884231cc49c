import { readFileSync } from 'node:fs';
import { expect, jest, test } from '@jest/globals';
import { ADMIN_KEY } from '../support/keys.ts';
import { runCli } from '../support/process.ts';
import { useService } from '../support/service.ts';

jest.setTimeout(120_000);
const service = useService();
const EXAMPLE = readFileSync('examples/importing/hookwright.yaml', 'utf8');
const SECRETS = { ACME_SECRET: 'hidden-secret', ACME_TOKEN: 'hidden-token', ACME_URL: 'https://acme.example/hidden' };

async function apply(input: string, args: string[] = ['--yes'], env: object = SECRETS) {
  const result = await runCli(['apply', '-', ...args], {
    input,
    env: { HOOKWRIGHT_URL: service.url, HOOKWRIGHT_KEY: ADMIN_KEY, ...env },
  });
  expect(result.stdout + result.stderr).not.toContain('hidden');
  return result;
}

const tenant = (id: string) => service.api.call(`{ tenant(id: "${id}") { name policyName erasingSince } }`);
const webhooksOf = async (tenantId: string) =>
  (await service.api.call(`{ webhooks(filter: { tenantId: "${tenantId}" }) { nodes { id uid url policyName } } }`))
    .nodes;

test('the example is shown first, applied only when confirmed, and then matches', async () => {
  const planned = await apply(EXAMPLE, ['--dry-run']);
  expect(planned.stdout).toContain('+ webhook billing of acme');
  const unconfirmed = await apply(EXAMPLE, []);
  expect(unconfirmed).toMatchObject({ code: 2, stderr: expect.stringContaining('Add --yes') });
  expect(await tenant('acme')).toBeNull();
  expect(await service.api.call('{ eventTypes { name } }')).toEqual([]);

  expect(JSON.parse((await apply(EXAMPLE, ['--yes', '--json'])).stdout)).toMatchObject({
    isApplied: true,
    changes: { length: 4 },
  });
  expect(await tenant('acme')).toMatchObject({ name: 'Acme Zürich', policyName: 'quick' });
  const [{ id }] = await webhooksOf('acme');
  expect(await service.api.mutate('revealSecret', { webhookId: id }, 'secret')).toEqual({
    secret: SECRETS.ACME_SECRET,
  });
  expect(await apply(EXAMPLE, [])).toMatchObject({ code: 0, stdout: 'Nothing to change, 4 unchanged.\n' });

  const edited = EXAMPLE.replace('5s', '7s').replace('https://acme.example/hooks/billing', '${ACME_URL}');
  const { stdout } = await apply(edited);
  expect(stdout).toContain('~ policy quick\n    timeout: "5s" -> "7s"\n~ webhook billing of acme\n    url: ');
  expect(await webhooksOf('acme')).toMatchObject([{ id, url: SECRETS.ACME_URL }]);
});

test('a file may use the policies and networks that it adds', async () => {
  const file = `
policies:
  child: { extends: parent, timeout: 3s }
  parent: { timeout: 4s }
tenants: [{ id: inside, allowNetworks: [10.1.0.0/16] }]
webhooks:
  - { tenantId: inside, uid: a, url: 'http://10.1.2.3/', policy: child, disabled: true }
  - { tenantId: inside, uid: b, url: 'https://b.example/', policy: parent }`;
  expect(await apply(file)).toMatchObject({ code: 0 });
  expect(await webhooksOf('inside')).toMatchObject([{ policyName: 'parent' }, { policyName: 'child' }]);
  expect((await apply(file)).stdout).toBe('Nothing to change, 5 unchanged.\n');

  const pruned = await apply('{ policies: {}, tenants: [{ id: inside }, { id: acme, policy: null }], webhooks: [] }', [
    '--yes',
    '--prune',
  ]);
  expect(pruned.code).toBe(0);
  expect(await service.api.call('{ policy(name: "parent") { name } }')).toBeNull();
});

test('only --prune deletes: in the sections and tenants that the file names, and never a tenant', async () => {
  const hook = (tenantId: string, uid: string) => ({ tenantId, uid, url: `https://${uid}.example/` });
  const webhooks = [hook('one', 'a'), hook('one', 'b'), hook('two', 'c')];
  await apply(JSON.stringify({ eventTypes: [{ name: 'kept' }], webhooks }));
  const fewer = JSON.stringify({ tenants: [], webhooks: [webhooks[0]] });
  expect((await apply(fewer)).stdout).toContain('Nothing to change');
  expect((await apply(fewer, ['--yes', '--prune'])).stdout).toMatch(/^- webhook b of one .*\n1 webhook deleted/);
  expect(await webhooksOf('one')).toMatchObject([{ uid: 'a' }]);
  expect(await webhooksOf('two')).toMatchObject([{ uid: 'c' }]);
  expect(await tenant('two')).toMatchObject({ erasingSince: null });
  expect(await service.api.call('{ eventType(name: "kept") { name } }')).not.toBeNull();
});

test('--prune also resets a setting that the file has dropped, but not what the receiver depends on', async () => {
  const hook = { tenantId: 'reset', uid: 'a', url: 'https://a.example/' };
  await apply(JSON.stringify({ webhooks: [{ ...hook, filter: 'payload.total > 1', format: 'RAW' }] }));
  const shorter = JSON.stringify({ webhooks: [hook] });
  expect((await apply(shorter)).stdout).toContain('Nothing to change');
  expect((await apply(shorter, ['--yes', '--prune'])).stdout).toBe(
    '~ webhook a of reset\n    filter: null\n1 webhook updated, 0 unchanged.\n',
  );
  expect((await apply(shorter, ['--yes', '--prune'])).stdout).toContain('Nothing to change');
});

test('problems of every kind are listed by line, and nothing is changed', async () => {
  const file = `eventTypes:
policies:
  slow: { timeout: soon }
tenants:
  - { id: fine }
  - { id: other, contacts: [nobody], policy: missing }
webhooks:
  - url: https://a.example/
    secret: \${UNSET}
webhook: []`;
  const { code, stderr } = await apply(file, ['--yes', '--prune']);
  expect(code).toBe(1);
  expect(stderr.trim().split('\n').slice(0, -1)).toEqual(
    [
      /^line 1: eventTypes: must be a list/,
      /^line 3: .*timeout/,
      /^line 6: policy:/,
      /^line 6: contacts/,
      /^line 8: secret: .* UNSET /,
      /^line 10: .*Did you mean webhooks/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(await tenant('fine')).toBeNull();
});

test.each(['*hidden', '!hidden', '"hidden', 'hidden: a'])(
  'the YAML mistake %s is placed, and not quoted',
  async (value) => {
    const { code, stderr } = await apply(`webhooks:\n  - url: https://a.example/\n    secret: ${value}`);
    expect([code, stderr]).toEqual([1, expect.stringContaining('Line 3')]);
  },
);
