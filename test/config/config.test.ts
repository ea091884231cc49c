import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import { SetupError } from '../../src/base/errors.ts';
import { DEFAULT_LIMITS } from '../../src/base/limits.ts';
import { loadConfig, resolveConfig } from '../../src/config/index.ts';
import { configSchema, VARIABLES } from '../../src/config/schema.ts';

const KEY = Buffer.alloc(32, 251);

describe('resolveConfig', () => {
  test('with nothing set, listens on loopback and allows no private network', () => {
    expect(resolveConfig({}, {})).toMatchObject({
      host: '127.0.0.1',
      port: 4000,
      allowNetworks: [],
      paused: false,
      defaultPolicy: 'standard',
      limits: DEFAULT_LIMITS,
    });
  });

  test('the environment overrides the file, unless it is blank', () => {
    const config = resolveConfig({ port: 1, host: '::', limits: { batchEvents: 5 } }, { PORT: '0', HOST: ' ' });
    expect(config).toMatchObject({ port: 0, host: '::', limits: { ...DEFAULT_LIMITS, batchEvents: 5 } });
  });

  test.each([
    ['PORT', '"8080"\r\n', { port: 8080 }],
    ['HOST', '[::1]', { host: '::1' }],
    ['HOOKWRIGHT_PAUSED', ' TRUE ', { paused: true }],
    ['HOOKWRIGHT_PAUSED', '0', { paused: false }],
    ['HOOKWRIGHT_LOG_LEVEL', 'WARN', { logLevel: 'warn' }],
    ['HOOKWRIGHT_MASTER_KEY', `${KEY.toString('base64')}\n`, { masterKey: KEY }],
    ['HOOKWRIGHT_ALLOW_NETWORKS', '10.0.0.0/8,fd00::1, \n', { allowNetworks: ['10.0.0.0/8', 'fd00::1/128'] }],
    [
      'HOOKWRIGHT_CORS_ORIGINS',
      'HTTPS://A.test:443/,http://b.test,',
      { corsOrigins: ['https://a.test', 'http://b.test'] },
    ],
    [
      'HOOKWRIGHT_OUTBOX_URLS',
      'postgres://u:a,b@h/x,postgres://u@/y',
      { outboxUrls: ['postgres://u:a,b@h/x', 'postgres://u@/y'] },
    ],
    ['HOOKWRIGHT_PUBLIC_URL', 'https://hooks.test/', { publicUrl: 'https://hooks.test' }],
    ['HOOKWRIGHT_MONGO_URL', 'mongodb://a:1,b:2/jobs', { mongoUrl: 'mongodb://a:1,b:2/jobs' }],
  ])('%s=%j is understood', (variable, value, expected) => {
    expect(resolveConfig({}, { [variable]: value })).toMatchObject(expected);
  });

  test.each([
    ['PORT', '70000', 'PORT: must be a whole number'],
    ['PORT', 'eighty', 'PORT: must be a whole number'],
    ['HOST', 'example.test:80', 'HOST: must be an address'],
    ['HOOKWRIGHT_PAUSED', 'maybe', 'HOOKWRIGHT_PAUSED: must be true or false'],
    ['HOOKWRIGHT_ADMIN_KEY', 'hunter2', 'HOOKWRIGHT_ADMIN_KEY: must have at least 24'],
    ['HOOKWRIGHT_MASTER_KEY', KEY.toString('hex'), 'HOOKWRIGHT_MASTER_KEY: must be 32 bytes in base64'],
    ['DATABASE_URL', 'mysql://u:hunter2@h/db', 'DATABASE_URL: must be a URL that starts with postgres://'],
    ['DATABASE_URL', 'postgres://u:hun/ter2@h/db', 'percent-encode'],
    ['DATABASE_URL', 'postgres://u:hunter2@h/db', 'HOOKWRIGHT_MASTER_KEY: is required with DATABASE_URL'],
    ['HOOKWRIGHT_SMTP_URL', 'smtp://u:hunter2@h', 'HOOKWRIGHT_MAIL_FROM: is required'],
    ['HOOKWRIGHT_ALLOW_NETWORKS', '10.0.0.0/8,10.0.0.0/33', 'HOOKWRIGHT_ALLOW_NETWORKS, entry 2: must be a CIDR'],
    ['HOOKWRIGHT_EMBED_ORIGINS', 'https://a.test/portal', 'must be an origin'],
    ['HOOKWRIGHT_CORS_ORIGINS', 'a.test', 'must be a URL'],
  ])('%s=%j is refused by name, without its value', (variable, value, message) => {
    const resolve = () => resolveConfig({}, { [variable]: value });
    expect(resolve).toThrow(SetupError);
    expect(resolve).toThrow(message);
    expect(resolve).not.toThrow(value);
  });

  test.each([
    [{ prot: 1 }, 'prot in hookwright.config.ts: is not a setting; the nearest is port'],
    [{ limits: { payloadByte: 1 } }, 'the nearest is payloadBytes'],
    [{ limits: { payloadBytes: '1mb' } }, 'limits.payloadBytes in hookwright.config.ts: must be a whole number'],
    [{ limits: { payloadBytes: 1e9 } }, 'is more than limits.requestBytes'],
    [{ modules: ['mine'] }, 'modules[0] in hookwright.config.ts: must be made with defineModule'],
    [() => ({}), 'export default defineConfig'],
  ])('the file %j is refused', (values, message) => {
    expect(() => resolveConfig(values, {})).toThrow(message);
  });

  test('dev allows loopback receivers, and listens only on loopback', () => {
    expect(resolveConfig({}, {}, { dev: true }).allowNetworks).toEqual(['127.0.0.0/8', '::1/128']);
    expect(() => resolveConfig({}, { HOST: '0.0.0.0' }, { dev: true })).toThrow('HOST: must be a loopback address');
  });
});

const cwd = await mkdtemp(join(tmpdir(), 'hookwright-config-'));

describe('loadConfig', () => {
  afterAll(() => rm(cwd, { recursive: true }));

  test('a config file anywhere can import the package', async () => {
    const source = `import { defineConfig, z } from 'hookwright';
      const port: number = z.number().parse(1234);
      export default defineConfig({ port, dataDir: 'data' });`;
    await writeFile(join(cwd, 'hookwright.config.ts'), source);
    expect(await loadConfig({ env: {}, cwd })).toMatchObject({ port: 1234, dataDir: join(cwd, 'data') });
  });

  test('a named file that is missing or broken is reported', async () => {
    const load = () => loadConfig({ env: { HOOKWRIGHT_CONFIG: 'other.ts' }, cwd });
    await expect(load()).rejects.toThrow('HOOKWRIGHT_CONFIG: there is no file');
    await writeFile(join(cwd, 'other.ts'), 'export default {');
    await expect(load()).rejects.toThrow('other.ts could not be loaded');
  });
});

test('the manual lists every setting, variable and limit', async () => {
  const manual = await readFile(new URL('../../docs/configuration.md', import.meta.url), 'utf8');
  const names = [...Object.keys({ ...configSchema.shape, ...DEFAULT_LIMITS }), ...Object.values(VARIABLES)];
  expect(names.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
