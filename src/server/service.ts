import type { AddressInfo } from 'node:net';
import type { FastifyInstance } from 'fastify';
import type { Logger } from 'pino';
import { messageOf, SetupError } from '../base/errors.ts';
import type { Config } from '../config/index.ts';
import { checkServer } from '../db/check-server.ts';
import { installAdminKey, makeFirstKey } from '../features/keys/index.ts';
import { ownSource, Relay, remoteSource } from '../features/outbox/index.ts';
import { jobsOf, startScheduler } from '../jobs/index.ts';
import { Sender } from '../queue/index.ts';
import { startTracing } from '../tracing/start.ts';
import { serveApi } from './api.ts';
import { openDeps, type Deps, type DepsOptions } from './deps.ts';
import { serveHealth } from './health.ts';
import { createHttpServer } from './http.ts';
import { createLog } from './log.ts';
import { serveMetrics } from './metrics.ts';
import { explainDatabaseError, openStorage } from './storage.ts';

/** `api` takes requests and sends nothing; `worker` sends, relays the outboxes and runs the jobs. */
export type Role = 'all' | 'api' | 'worker';

export interface ServiceOptions extends Pick<DepsOptions, 'random' | 'clockOffsetMs' | 'transport'> {
  role?: Role;
  log?: Logger;
}

export interface Service {
  url: string;
  deps: Deps;
  /** The token of the admin key that this start made, because the database had none. */
  firstKey: string | null;
  /** Lets requests in flight finish, in both directions, and then closes everything. */
  stop(): Promise<void>;
}

/** Starts one process's share of the service. */
export async function startService(config: Config, options: ServiceOptions = {}): Promise<Service> {
  const { role = 'all', log = createLog(config.logLevel) } = options;
  /** Each inner list closes in parallel, and the lists close in the reverse of the order in which they were opened. */
  const closers: (() => Promise<unknown>)[][] = [];
  async function stop(): Promise<void> {
    while (closers.length > 0) await Promise.all(closers.pop()!.map((close) => close()));
  }

  try {
    const { close, ...storage } = await openStorage(config);
    closers.push([close]);
    await checkServer(storage.databaseUrl, config.databaseConnections).catch(explainDatabaseError);
    const tracing = await startTracing({ ...config, log });
    if (tracing) closers.push([() => tracing.close()]);
    const deps = await openDeps({ ...config, ...options, ...storage, log, tracing }).catch(explainDatabaseError);
    closers.push([() => deps.close()]);
    if (config.adminKey) await installAdminKey(deps, config.adminKey);

    const app = createHttpServer(deps);
    const working: (() => Promise<unknown>)[] = [() => app.close()];
    closers.push(working);
    serveHealth(app, deps);
    serveMetrics(app, deps);
    if (role !== 'worker') await serveApi(app, deps, config);
    const url = await listen(app, config);
    deps.publicUrl ??= url;

    if (role !== 'api') {
      const sender = Sender.start(deps);
      working.push(() => sender.stop());
      for (const source of [ownSource(deps), ...config.outboxUrls.map((url) => remoteSource(deps, url))]) {
        const relay = new Relay(deps, source);
        working.push(() => relay.stop());
      }
      const jobs = jobsOf(deps, config);
      const scheduler = await startScheduler({
        databaseUrl: storage.databaseUrl,
        mongoUrl: config.mongoUrl,
        jobs,
        log,
      });
      working.push(() => scheduler.stop());
    }
    // Last, because the key is shown only once: a start that failed after making it would lose it.
    const firstKey = role === 'worker' ? null : await makeFirstKey(deps);
    let stopped: Promise<void> | undefined;
    return { url, deps, firstKey, stop: () => (stopped ??= stop()) };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function listen(app: FastifyInstance, { host, port }: Config): Promise<string> {
  try {
    await app.listen({ host, port });
  } catch (error) {
    throw new SetupError(`Cannot listen on ${host}:${port}: ${messageOf(error)}. Choose another with HOST or PORT.`);
  }
  return `http://${host.includes(':') ? `[${host}]` : host}:${(app.server.address() as AddressInfo).port}`;
}
