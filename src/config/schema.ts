import { z } from 'zod';
import { DEFAULT_LIMITS, type Limits } from '../base/limits.ts';
import { decodeMasterKey, MASTER_KEY_BYTES } from '../base/master-key.ts';
import type { DestinationModule } from '../destinations/index.ts';
import { DEFAULT_POLICY, type PolicyDefinition, type PolicyModule } from '../policies/index.ts';
import type { Signer } from '../transport/signing.ts';
import { portal } from './portal.ts';
import { signIn } from './sign-in.ts';
import { flag, httpUrl, list, network, oneOf, origin, postgresUrl, text, url, wholeNumber } from './values.ts';
import { webhooks } from './webhooks.ts';

const MIN_ADMIN_KEY_CHARS = 24;
const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'] as const;

export const MAKE_A_KEY = `make one with "openssl rand -base64 ${MASTER_KEY_BYTES}"`;

const host = text
  .toLowerCase()
  .transform((value) => value.replace(/^\[(.*)]$/, '$1'))
  .refine(
    (value) => /^[\w.-]+$/.test(value) || z.ipv6().safeParse(value).success,
    'must be an address or a name such as 0.0.0.0, with no scheme or port',
  );

const adminKey = text
  .min(MIN_ADMIN_KEY_CHARS, `must have at least ${MIN_ADMIN_KEY_CHARS} characters; ${MAKE_A_KEY}`)
  .regex(/^[!-~]*$/, 'is sent in a header, so it must be ASCII with no spaces');

const masterKey = text
  .transform(decodeMasterKey)
  .pipe(z.custom<Buffer>(Boolean, `must be ${MASTER_KEY_BYTES} bytes in base64; ${MAKE_A_KEY}`));

const limit = wholeNumber(1, Number.MAX_SAFE_INTEGER);
const limits = z.strictObject(
  Object.fromEntries(Object.entries(DEFAULT_LIMITS).map(([name, value]) => [name, limit.default(value)])),
) as unknown as z.ZodType<Limits, Partial<Limits>>;

/** Modules, signers and policies are checked in full where they are registered. */
function objectOf<T>(problem: string): z.ZodType<T, T> {
  return z.custom<T>((value) => typeof value === 'object' && value !== null && !Array.isArray(value), problem);
}

export const configSchema = z.strictObject({
  host: host.default('127.0.0.1'),
  port: wholeNumber(0, 65_535).default(4000),
  databaseUrl: postgresUrl.optional(),
  // With three more for commands, the default fits the 15 that small hosted plans give.
  databaseConnections: wholeNumber(6, 1000).default(12),
  dataDir: text.default('.hookwright'),
  adminKey: adminKey.optional(),
  masterKey: masterKey.optional(),
  allowNetworks: list(network).default([]),
  proxyUrl: url(['http']).optional(),
  // The URL of a replica set lists several hosts, which only the driver can check.
  mongoUrl: url(['mongodb', 'mongodb+srv'], () => true).optional(),
  smtpUrl: url(['smtp', 'smtps']).optional(),
  mailFrom: text.regex(/^.+@.+$/, 'must be an address such as "Webhooks <webhooks@example.com>"').optional(),
  outboxUrls: list(postgresUrl).default([]),
  publicUrl: httpUrl.transform((value) => value.replace(/\/+$/, '')).optional(),
  corsOrigins: list(origin).default([]),
  embedOrigins: list(origin).default([]),
  signIn: signIn.optional(),
  publicCatalogue: flag.default(false),
  logLevel: text.toLowerCase().pipe(oneOf(LOG_LEVELS)).default('info'),
  paused: flag.default(false),
  sendTraceparent: flag.default(false),
  modules: z.array(objectOf<PolicyModule>('must be made with defineModule')).default([]),
  signers: z.array(objectOf<Signer>('must be made with defineHmacSigner or defineSigner')).default([]),
  destinations: z.array(objectOf<DestinationModule>('must be made with defineDestination')).default([]),
  tenantDestinations: list(text).default(['poll']),
  policies: z.record(z.string(), objectOf<PolicyDefinition>('must be an object')).default({}),
  defaultPolicy: text.default(DEFAULT_POLICY),
  webhooks: webhooks.prefault({}),
  portal: portal.prefault({}),
  limits: limits.prefault({}),
});

export type Config = z.output<typeof configSchema>;

/** The variable that overrides each setting that has one. */
export const VARIABLES: Partial<Record<keyof Config, string>> = {
  host: 'HOST',
  port: 'PORT',
  databaseUrl: 'DATABASE_URL',
  databaseConnections: 'HOOKWRIGHT_DATABASE_CONNECTIONS',
  dataDir: 'HOOKWRIGHT_DATA_DIR',
  adminKey: 'HOOKWRIGHT_ADMIN_KEY',
  masterKey: 'HOOKWRIGHT_MASTER_KEY',
  allowNetworks: 'HOOKWRIGHT_ALLOW_NETWORKS',
  proxyUrl: 'HOOKWRIGHT_PROXY_URL',
  mongoUrl: 'HOOKWRIGHT_MONGO_URL',
  smtpUrl: 'HOOKWRIGHT_SMTP_URL',
  mailFrom: 'HOOKWRIGHT_MAIL_FROM',
  outboxUrls: 'HOOKWRIGHT_OUTBOX_URLS',
  publicUrl: 'HOOKWRIGHT_PUBLIC_URL',
  corsOrigins: 'HOOKWRIGHT_CORS_ORIGINS',
  embedOrigins: 'HOOKWRIGHT_EMBED_ORIGINS',
  publicCatalogue: 'HOOKWRIGHT_PUBLIC_CATALOGUE',
  logLevel: 'HOOKWRIGHT_LOG_LEVEL',
  paused: 'HOOKWRIGHT_PAUSED',
  sendTraceparent: 'HOOKWRIGHT_SEND_TRACEPARENT',
  tenantDestinations: 'HOOKWRIGHT_TENANT_DESTINATIONS',
};
