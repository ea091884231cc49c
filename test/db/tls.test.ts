import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { PostgresClient } from '../../src/db/client.ts';
import { encryptionsFor } from '../../src/db/tls.ts';
import { createAuthority } from '../support/certificates.ts';
import { query } from '../support/database.ts';
import { MASTER_KEY } from '../support/keys.ts';
import { createServerFolder, startPostgres, type Postgres } from '../support/postgres.ts';
import { runCli } from '../support/process.ts';
import { startTestService } from '../support/service.ts';
import { until } from '../support/until.ts';

const HBA = `
  local all all trust
  hostssl all secure 127.0.0.1/32 trust
  hostnossl all plain 127.0.0.1/32 trust
  hostssl all certified 127.0.0.1/32 trust clientcert=verify-ca
  hostssl all guarded 127.0.0.1/32 scram-sha-256
  host all postgres 127.0.0.1/32 trust`;

let withTls: Postgres;
let withoutTls: Postgres;
let folder: Awaited<ReturnType<typeof createServerFolder>>;

beforeAll(async () => {
  const [authority, other] = await Promise.all([createAuthority(), createAuthority()]);
  const [server, client] = await Promise.all([authority.issue({ hosts: ['localhost'] }), authority.issue()]);
  folder = await createServerFolder();
  const ours = { 'ca.crt': authority.ca, 'other.crt': other.ca, 'client.crt': client.cert, 'client.key': client.key };
  for (const [name, text] of Object.entries(ours)) await folder.write(name, text);
  const files = { 'server.crt': server.cert, 'server.key': server.key, 'ca.crt': authority.ca, 'pg_hba.conf': HBA };
  withTls = await startPostgres({ settings: { ssl: 'on', ssl_ca_file: 'ca.crt' }, files });
  withoutTls = await startPostgres();
  for (const role of ['secure', 'plain', 'certified', 'guarded']) {
    await query(withTls.url, `create role ${role} superuser login password 'right'`);
  }
}, 120_000);

afterAll(() => Promise.all([withTls.stop(), withoutTls.stop(), folder.remove()]));

const urlOf = (login: string, parameters: string, { port } = withTls, database = 'postgres') =>
  `postgres://${login}:${port}/${database}?${parameters.replaceAll('FILES', folder.path)}`;

async function isEncrypted(connectionString: string) {
  const client = await new PostgresClient({ connectionString }).connect();
  const { rows } = await client.query('select ssl from pg_stat_ssl where pid = pg_backend_pid()');
  await client.end();
  return rows[0].ssl;
}

describe('a server with TLS', () => {
  test.each([
    ['postgres@127.0.0.1', '', true],
    ['postgres@127.0.0.1', 'sslmode=disable', false],
    ['postgres@127.0.0.1', 'sslmode=allow', false],
    ['secure@127.0.0.1', 'sslmode=allow', true],
    ['postgres@127.0.0.1', 'sslmode=prefer', true],
    ['plain@127.0.0.1', 'sslmode=prefer', false],
    ['postgres@127.0.0.1', 'sslmode=prefer&sslrootcert=FILES/other.crt', false],
    ['postgres@127.0.0.1', 'sslmode=require', true],
    ['postgres@127.0.0.1', 'ssl=true', true],
    ['postgres@127.0.0.1', 'sslmode=require&sslnegotiation=direct', true],
    ['guarded:right@127.0.0.1', 'sslmode=require&channel_binding=require', true],
    ['postgres@127.0.0.1', 'sslmode=require&sslrootcert=FILES/ca.crt', true],
    ['postgres@127.0.0.1', 'sslmode=verify-ca&sslrootcert=FILES/ca.crt', true],
    ['postgres@localhost', 'sslmode=verify-full&sslrootcert=FILES/ca.crt', true],
    ['certified@127.0.0.1', 'sslmode=require&sslcert=FILES/client.crt&sslkey=FILES/client.key', true],
  ])('takes %s with "%s"; encrypted: %s', async (login, parameters, expected) => {
    expect(await isEncrypted(urlOf(login, parameters))).toBe(expected);
  });

  test.each([
    ['secure@127.0.0.1', 'sslmode=disable', /no pg_hba.conf entry.*no encryption/],
    ['plain@127.0.0.1', 'sslmode=require', /no pg_hba.conf entry.*SSL encryption/],
    ['guarded:wrong@127.0.0.1', 'sslmode=prefer', /^password authentication failed.*second try: no pg_hba/],
    ['certified@127.0.0.1', 'sslmode=require', /requires a valid client certificate/],
    ['postgres@127.0.0.1', 'sslmode=require&sslrootcert=FILES/other.crt', /not accepted.*sslrootcert=FILE/],
    ['postgres@127.0.0.1', 'sslmode=verify-ca&sslrootcert=FILES/other.crt', /not accepted.*sslrootcert=FILE/],
    ['postgres@127.0.0.1', 'sslmode=verify-ca', /needs the certificate of the server's authority/],
    ['postgres@127.0.0.1', 'sslmode=verify-full&sslrootcert=FILES/ca.crt', /not accepted.*a name that it lists/],
    ['postgres@localhost', 'sslmode=verify-full', /not accepted/],
    ['postgres@localhost', 'sslrootcert=system', /not accepted/],
    ['postgres@localhost', 'sslmode=require&sslrootcert=system', /needs sslmode=verify-full/],
    ['postgres@localhost', 'sslmode=require&sslrootcert=FILES/none.crt', /^sslrootcert: the file cannot be read/],
    ['postgres@localhost', 'sslmode=require&sslcert=FILES/ca.crt&sslkey=FILES/client.key', /Check sslcert and sslkey/],
    ['postgres@localhost', 'sslmode=required', /^sslmode: "required" is not a mode/],
  ])('refuses %s with "%s"', async (login, parameters, message) => {
    await expect(isEncrypted(urlOf(login, parameters))).rejects.toThrow(message);
  });

  test('is reached in the clear on its socket, whatever the mode', async () => {
    const url = `postgres://postgres@/postgres?host=${withTls.socketDir}&port=${withTls.port}&sslmode=verify-full`;
    expect(await isEncrypted(url)).toBe(false);
  });
});

describe('a server without TLS', () => {
  test.each(['', 'sslmode=allow', 'sslmode=prefer'])('takes "%s"', async (parameters) => {
    expect(await isEncrypted(urlOf('postgres@127.0.0.1', parameters, withoutTls))).toBe(false);
  });

  test.each(['require', 'verify-full'])('refuses %s', async (mode) => {
    const url = urlOf('postgres@127.0.0.1', `sslmode=${mode}`, withoutTls);
    await expect(isEncrypted(url)).rejects.toThrow('The database offers no TLS');
  });

  test.each(['allow', 'prefer'])('tells its own reason for a refusal under %s', async (mode) => {
    const url = urlOf('nobody@127.0.0.1', `sslmode=${mode}`, withoutTls);
    await expect(isEncrypted(url)).rejects.toThrow(/^role "nobody" does not exist$/);
  });
});

test("libpq's variables stand in for what the URL leaves out", () => {
  const env = { HOME: folder.path, PGSSLMODE: 'verify-ca', PGSSLROOTCERT: `${folder.path}/ca.crt` };
  expect(encryptionsFor(new URLSearchParams(), 'db', env)).toMatchObject([{ rejectUnauthorized: true }]);
  expect(encryptionsFor(new URLSearchParams('sslmode=disable'), 'db', env)).toEqual([false]);
});

test('the service, its jobs, an outbox and the commands all work where TLS is demanded', async () => {
  await query(withTls.url, 'create database shop');
  const databaseUrl = urlOf('secure@127.0.0.1', 'sslmode=require');
  const outboxUrl = urlOf('secure@127.0.0.1', 'sslmode=allow', withTls, 'shop');
  expect(await runCli(['outbox', 'install', '--database-url', outboxUrl])).toMatchObject({ code: 0, stderr: '' });
  const service = await startTestService({ databaseUrl, outboxUrls: [outboxUrl] });
  try {
    const hook = await service.hook();
    await query(withTls.url.replace(/postgres$/, 'shop'), `select hookwright.publish('a', '{}', $1)`, [hook.tenantId]);
    await until(() => hook.requests.length === 1);
    const env = { DATABASE_URL: databaseUrl, HOOKWRIGHT_MASTER_KEY: MASTER_KEY };
    expect(await runCli(['doctor'], { env })).toMatchObject({ code: 0, stderr: '' });
  } finally {
    await service.stop();
  }
}, 120_000);

test('a certificate that is not accepted stops the start with one line', async () => {
  const env = { DATABASE_URL: urlOf('secure@localhost', 'sslmode=verify-full'), HOOKWRIGHT_MASTER_KEY: MASTER_KEY };
  const { code, stderr } = await runCli(['serve'], { env });
  expect(code).not.toBe(0);
  expect(stderr).toMatch(/^The database's certificate was not accepted: .*\n$/);
}, 120_000);
