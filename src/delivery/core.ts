import type { Logger } from 'pino';
import type { Clock, Random } from '../base/clock.ts';
import { SetupError } from '../base/errors.ts';
import { Ids } from '../base/ids.ts';
import type { Limits } from '../base/limits.ts';
import { DatabaseClock } from '../db/clock.ts';
import { PINNED_PLANS, poolSizes } from '../db/connection.ts';
import { Database } from '../db/database.ts';
import { ENTER_FEED_EPOCH } from '../db/feed-epochs.ts';
import { Listener } from '../db/listener.ts';
import { migrate } from '../db/migrate.ts';
import { Setting } from '../entities/setting.ts';
import { Vault } from '../secrets/index.ts';
import { Transport, type TransportOptions } from '../transport/index.ts';
import { Meters } from './meters.ts';
import { PolicyBook, type PolicyOptions } from './policy-book.ts';
import { Intake } from './publishing/intake.ts';
import { Publisher } from './publishing/publisher.ts';
import { SchemaBook } from './publishing/schema-book.ts';
import { Targets, type TargetOptions } from './target.ts';

export interface CoreOptions extends PolicyOptions, TargetOptions {
  databaseUrl: string;
  /** The most that this process opens to `databaseUrl`. */
  databaseConnections: number;
  masterKey: Buffer;
  limits: Limits;
  log: Logger;
  proxyUrl?: string;
  publicUrl?: string;
  /** Pauses sending, in all processes, until an operator resumes it. */
  paused?: boolean;
  random?: Random;
  clockOffsetMs?: () => number;
  transport?: TransportOptions;
}

/** What every part of one process shares. */
export interface Core {
  db: Database;
  /** For the statements of `db/queue` that publish and send. They never wait for a connection behind a slow list. */
  hot: Database;
  listener: Listener;
  clock: Clock;
  random: Random;
  ids: Ids;
  vault: Vault;
  log: Logger;
  meters: Meters;
  limits: Limits;
  /** Where people reach the service. Unless that is configured, the server puts its own address here as it listens. */
  publicUrl?: string;
  policies: PolicyBook;
  schemas: SchemaBook;
  targets: Targets;
  transport: Transport;
  publisher: Publisher;
  intake: Intake;
  close(): Promise<void>;
}

async function prepareDatabase({ databaseUrl, log, paused }: CoreOptions, vault: Vault): Promise<void> {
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
export async function openCore(options: CoreOptions): Promise<Core> {
  const { databaseUrl, log, limits, publicUrl, random = Math.random } = options;
  const vault = new Vault(options.masterKey);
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
    const policies = new PolicyBook(db, listener, options);
    closers.push(() => policies.close());
    await policies.refresh();
    const schemas = new SchemaBook(db, listener, log);
    closers.push(() => schemas.close());
    await schemas.refresh();
    const transport = new Transport({ proxyUrl: options.proxyUrl, ...options.transport });
    closers.push(() => transport.close());

    const ids = new Ids(clock);
    const targets = new Targets(vault, options);
    const publisher = new Publisher({ hot, ids, clock, policies });
    listener.on('connected', () => publisher.forgetRoutes());
    const intake = new Intake(publisher, { limits, schemas });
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
      limits,
      publicUrl,
      policies,
      schemas,
      targets,
      transport,
      publisher,
      intake,
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
