import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import { Webhook } from 'standardwebhooks';
import { Api } from '../support/api.ts';
import { createDatabase } from '../support/database.ts';
import { MASTER_KEY } from '../support/keys.ts';
import { runCli } from '../support/process.ts';
import { startReceiver } from '../support/receiver.ts';
import { startTestService } from '../support/service.ts';
import { until } from '../support/until.ts';
import { useScratch } from './support.ts';

const { folder, start } = useScratch();
const cli = (args: string[], env = {}) => runCli(args, { cwd: folder, env });
const inData = (name: string) => join(folder, '.hookwright', name);
const receiver = await startReceiver();
afterAll(() => receiver.close());

async function serve() {
  const run = await start(['serve', '--dev'], 'running at', { env: { PORT: '0' } });
  return Object.assign(run, { url: /running at (\S+)/.exec(run.stdout)[1] });
}

describe('the life of a service in one folder', () => {
  const endpoint = receiver.endpoint();
  let service, hook, token;

  async function expectSigned(count: number) {
    const { body, headers } = (await endpoint.received(count))[count - 1];
    expect(new Webhook(hook.secret).verify(body, headers)).toMatchObject({ type: 'order.created' });
  }

  test('before the first start, commands say so and make nothing', async () => {
    const [publish, keys] = await Promise.all([cli(['publish', 'a.b', '{}']), cli(['keys', 'list'])]);
    expect(publish).toMatchObject({ code: 3, stderr: expect.stringContaining('No service is running') });
    expect(keys).toMatchObject({ code: 1, stderr: expect.stringContaining('There is no database') });
    expect(await readdir(folder)).toEqual([]);
  });

  test('init writes a file that loads with every setting in use, and does not overwrite it', async () => {
    await cli(['init']);
    const path = join(folder, 'hookwright.config.ts');
    const text = (await readFile(path, 'utf8')).replace(/\/\/ (\w+: .*,)$/gm, '$1');
    await writeFile(path, text);
    expect(await cli(['init'])).toMatchObject({ code: 1 });
    expect(await readFile(path, 'utf8')).toMatch(/^ {2}defaultPolicy/m);
    service = await serve();
    expect(service.stdout).toMatch(/Dashboard {2}https:\/\/webhooks.example.com\/\n[^]*Admin key .*: hwk_/);
    await rm(path);
  });

  test('listen and publish find the service and a key by themselves', async () => {
    const listen = await start(['listen'], 'Listening');
    expect(await cli(['publish', 'order.created', '{"id":1}'])).toMatchObject({ code: 0 });
    await until(() => listen.stdout.includes('"data":{"id":1}'));
    expect(await listen.stop()).toBe(0);
    expect((await stat(inData('service.json'))).mode & 0o777).toBe(0o600);
  });

  test('that key is never sent to another address', async () => {
    expect(await cli(['publish', 'a.b', '{}', '--url', endpoint.url])).toMatchObject({ code: 2 });
    expect(endpoint.requests).toEqual([]);
  });

  test('an operator with no key makes one, and the master key cannot be rotated under the service', async () => {
    token = (await cli(['keys', 'create', 'rescue', '--scope', 'admin'])).stdout.trim();
    hook = await new Api(service.url, token).createWebhook({ url: endpoint.url });
    expect(await cli(['rotate-master-key'])).toMatchObject({ code: 1, stderr: expect.stringContaining('Stop them') });
  });

  test('a backup made while it runs moves it to an external Postgres, where sending waits', async () => {
    await cli(['pause']);
    await new Api(service.url, token).publish(hook.tenantId);
    const { key: localKey } = JSON.parse(await readFile(inData('service.json'), 'utf8'));
    expect(await cli(['backup', 'all.backup'])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('master.key'),
    });
    expect(await service.stop()).toBe(0);
    expect(existsSync(inData('service.json'))).toBe(false);

    const { url: databaseUrl } = await createDatabase();
    const masterKey = await readFile(inData('master.key'), 'utf8');
    const restore = (key) => cli(['restore', 'all.backup'], { DATABASE_URL: databaseUrl, HOOKWRIGHT_MASTER_KEY: key });
    expect(await restore(MASTER_KEY)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('another master key'),
    });
    expect(await restore(masterKey)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('2 webhooks, 2 events'),
    });

    const moved = await startTestService({ databaseUrl, masterKey });
    try {
      await expect(new Api(moved.url, localKey).call('{ me { id } }')).rejects.toMatchObject({
        code: 'UNAUTHENTICATED',
      });
      expect(await cli(['resume', '--url', moved.url, '--key', token])).toMatchObject({ code: 0 });
      await expectSigned(1);
    } finally {
      await moved.stop();
    }
  });

  test('after a rotation that died between its commit and its last step, the next start signs as before', async () => {
    const oldKey = await readFile(inData('master.key'), 'utf8');
    const { oldKeyFile, webhooks } = JSON.parse((await cli(['rotate-master-key', '--json'])).stdout);
    const newKey = await readFile(inData('master.key'), 'utf8');
    expect([webhooks, await readFile(oldKeyFile, 'utf8'), newKey === oldKey]).toEqual([2, oldKey, false]);

    await rename(inData('master.key'), inData('master.key.next'));
    await rename(oldKeyFile, inData('master.key'));
    service = await serve();
    expect(service.stdout).toContain('Sending is paused');
    await new Api(service.url, token).call('mutation { resumeSending { isPaused } }');
    await expectSigned(2);
    expect(await readFile(inData('master.key'), 'utf8')).toBe(newKey);
    await service.stop();
  });
});

test('the demo fails twice, delivers, and leaves nothing behind', async () => {
  const scratch = join(folder, 'demo');
  await mkdir(scratch);
  const { code, stdout } = await runCli(['demo'], {
    cwd: scratch,
    env: { TMPDIR: scratch, DATABASE_URL: 'not a URL' },
  });
  expect(code).toBe(0);
  expect(stdout).toMatch(/good; answers 503[^]*good; answers 503[^]*good; answers 200[^]*DELIVERED at attempt 3/);
  expect(await readdir(scratch)).toEqual([]);
});
