import type { Logger } from 'pino';
import { Quotas } from '../api/index.ts';
import type { Random } from '../base/clock.ts';
import { SetupError } from '../base/errors.ts';
import { Ids } from '../base/ids.ts';
import { KeyedMutex } from '../base/keyed-mutex.ts';
import type { Limits } from '../base/limits.ts';
import type { PortalSettings } from '../base/portal.ts';
import { RateLimit } from '../base/rate-limit.ts';
import { DatabaseClock } from '../db/clock.ts';
import { ENTER_FEED_EPOCH, PINNED_PLANS, poolSizes } from '../db/connection.ts';
import { Database } from '../db/database.ts';
import { Listener } from '../db/listener.ts';
import { migrate } from '../db/migrate.ts';
import { DestinationRegistry, Destinations, Producers, type DestinationOptions } from '../destinations/index.ts';
import { Setting } from '../entities/setting.ts';
import { broadcastDeliveryChanges } from '../features/deliveries/index.ts';
import { newHorizonLoader } from '../features/feed/index.ts';
import { KeyCache } from '../features/keys/index.ts';
import { PolicyCache, type PolicyOptions } from '../features/policy-store/index.ts';
import { newPollTokens, WaitingPolls } from '../features/polling/index.ts';
import { newLinkRate } from '../features/portal/index.ts';
import { broadcastRecoveryChanges } from '../features/recovery/index.ts';
import { fingerprintOf, type SignInSettings } from '../features/sign-in/index.ts';
import {
  broadcastWebhookChanges,
  checkWebhookRules,
  newTestRate,
  type ConfiguredRules,
} from '../features/webhooks/index.ts';
import { SchemaCache } from '../filters/index.ts';
import type { JobDeps } from '../jobs/index.ts';
import { Intake, Meters, Publisher, Targets, type SenderDeps, type TargetOptions } from '../queue/index.ts';
import type { ResolverDeps } from '../resolvers/context.ts';
import { Vault } from '../secrets/index.ts';
import type { Tracing } from '../tracing/tracing.ts';
import { Transport, type TransportOptions } from '../transport/index.ts';

export interface DepsOptions extends PolicyOptions, TargetOptions, DestinationOptions {
  databaseUrl: string;
  /** The most that this process opens to `databaseUrl`. */
  databaseConnections: number;
  masterKey: Buffer;
  limits: Limits;
  webhooks: ConfiguredRules;
  log: Logger;
  proxyUrl?: string;
  publicUrl?: string;
  signIn?: SignInSettings;
  portal: PortalSettings;
  /** Pauses sending, in all processes, until an operator resumes it. */
  paused?: boolean;
  random?: Random;
  clockOffsetMs?: () => number;
  transport?: TransportOptions;
  tracing?: Tracing;
}

/** Everything that the parts of one process share. Each part declares, and sees, only the members that it uses. */
export type Deps = ResolverDeps & JobDeps & SenderDeps & { transport: Transport; close(): Promise<void> };

async function prepareDatabase({ databaseUrl, log, paused }: DepsOptions, vault: Vault): Promise<void> {
  const db = await Database.open(databaseUrl, log, { poolSize: 1 });
  try {
    for (const name of await migrate(db)) log.debug({ name }, 'Migrated');
    await db.query('insert into setting (key_fingerprint) values ($1) on conflict do nothing', [vault.fingerprint]);
    if (!(await db.orm.existsBy(Setting, { keyFingerprint: vault.fingerprint }))) {
      throw new SetupError(
        'The master key is not the one that encrypted the secrets in this database. ' +
          'Set HOOKWRIGHT_MASTER_KEY to that key. Nothing has been sent.',
      );
    }
    if (paused) await db.orm.update(Setting, { id: true }, { isPaused: true });
  } finally {
    await db.close();
  }
}

/** Migrates the database, checks the master key, and connects. */
export async function openDeps(options: DepsOptions): Promise<Deps> {
  const { databaseUrl, log, limits, publicUrl, tracing, random = Math.random } = options;
  const vault = new Vault(options.masterKey);
  const destinationRegistry = new DestinationRegistry(options);
  await prepareDatabase(options, vault);

  const closers: (() => Promise<void>)[] = [];
  const close = async (): Promise<void> => {
    while (closers.length > 0) await closers.pop()!();
  };
  try {
    const sizes = poolSizes(options.databaseConnections);
    const db = await Database.open(databaseUrl, log, {
      poolSize: sizes.general,
      settings: ENTER_FEED_EPOCH,
      timeoutMs: 60_000,
    });
    closers.push(() => db.close());
    const hot = await Database.open(databaseUrl, log, {
      poolSize: sizes.hot,
      settings: `${ENTER_FEED_EPOCH}; ${PINNED_PLANS}`,
      timeoutMs: 30_000,
    });
    closers.push(() => hot.close());
    const clock = new DatabaseClock(options.clockOffsetMs);
    const listener = new Listener(databaseUrl, clock, log);
    for (const pool of [db, hot]) listener.on('lost', () => pool.suspend()).on('connected', () => pool.resume());
    closers.push(() => listener.stop());
    await listener.start();
    const policies = new PolicyCache(db, listener, options);
    closers.push(() => policies.close());
    await policies.refresh();
    const schemas = new SchemaCache(db, listener, log);
    closers.push(() => schemas.close());
    await schemas.refresh();
    const transport = new Transport({ proxyUrl: options.proxyUrl, ...options.transport });
    closers.push(() => transport.close());
    const producers = new Producers(transport);
    closers.push(() => producers.close());

    const ids = new Ids(clock);
    const targets = new Targets(vault, new Destinations({ transport, producers }, destinationRegistry, clock), options);
    const publisher = new Publisher({ hot, ids, clock, policies, tracing });
    listener.on('connected', () => publisher.forgetRoutes());
    const intake = new Intake(publisher, { limits, schemas });
    const feedHorizon = newHorizonLoader(db);
    return {
      db,
      hot,
      listener,
      clock,
      random,
      ids,
      vault,
      log,
      meters: new Meters(),
      tracing,
      limits,
      publicUrl,
      policies,
      schemas,
      targets,
      transport,
      destinationRegistry,
      publisher,
      intake,
      quotas: new Quotas(db, limits),
      keyCache: new KeyCache({ db, listener }),
      keyRate: new RateLimit(clock, limits.tenantKeyRequestsPerSecond, 1000),
      signInFingerprint: options.signIn && fingerprintOf(options.signIn),
      portal: options.portal,
      linkRate: newLinkRate(clock),
      webhookRules: checkWebhookRules({ limits, targets }, options.webhooks),
      testRate: newTestRate(clock),
      previewMutex: new KeyedMutex(),
      runningReplays: { count: 0 },
      feedHorizon,
      pollTokens: newPollTokens(db),
      waitingPolls: new WaitingPolls({ db, listener, feedHorizon }),
      webhookChanges: broadcastWebhookChanges({ db, listener, clock, log }),
      deliveryChanges: broadcastDeliveryChanges({ hot, listener, clock, log }),
      recoveryChanges: broadcastRecoveryChanges({ db, listener, clock, log }),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
