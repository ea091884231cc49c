import { afterAll, beforeAll } from '@jest/globals';
import { parseDuration } from '../../src/base/duration.ts';
import type { ConfigFile } from '../../src/config/define.ts';
import { resolveConfig } from '../../src/config/index.ts';
import { releaseScheduled } from '../../src/queue/release.ts';
import { createLog } from '../../src/server/log.ts';
import { startService, type ServiceOptions } from '../../src/server/service.ts';
import { Api } from './api.ts';
import { createDatabase } from './database.ts';
import { ADMIN_KEY, MASTER_KEY } from './keys.ts';
import { startReceiver, type Endpoint } from './receiver.ts';

/**
 * The real service in this process, with a receiver, on a clock that the test can move and with no jitter.
 * It gets a database of its own unless `config` names one. TEST_LOG=1 prints its log.
 */
export async function startTestService(config: ConfigFile = {}, options: ServiceOptions = {}) {
  const database = config.databaseUrl ? null : await createDatabase();
  const databaseUrl = config.databaseUrl ?? database!.url;
  const settings = { port: 0, adminKey: ADMIN_KEY, masterKey: MASTER_KEY, allowNetworks: ['127.0.0.0/8'], ...config };
  const logLines: string[] = [];
  const write = (line: string) => void (logLines.push(line), process.env.TEST_LOG && process.stderr.write(line));
  let offsetMs = 0;
  const service = await startService(resolveConfig({ ...settings, databaseUrl }, {}), {
    log: createLog('debug', { write }),
    random: () => 0.5,
    clockOffsetMs: () => offsetMs,
    ...options,
  });
  const { deps, url } = service;
  const api = new Api(url, ADMIN_KEY);
  const receiver = await startReceiver();

  /** Moves the clock forward, and releases what that makes due without waiting for Agenda's next tick. */
  async function advance(by: string | number) {
    offsetMs += typeof by === 'string' ? parseDuration(by) : Math.max(0, by);
    await releaseScheduled(deps, 10_000);
  }

  return {
    url,
    deps,
    api,
    receiver,
    databaseUrl,
    logLines,
    advance,
    advanceTo: (time: string | Date) => advance(new Date(time).getTime() - deps.clock.now() + 1),
    now: () => new Date(deps.clock.now()),

    /** A webhook in a new tenant, on an endpoint of its own. */
    async hook(answer?: Endpoint['answer'], input: Record<string, unknown> = {}) {
      const endpoint = receiver.endpoint(answer);
      return Object.assign(endpoint, await api.createWebhook({ url: endpoint.url, ...input }));
    },

    async stop() {
      await receiver.close();
      await service.stop();
      await database?.drop();
    },
  };
}

export type TestService = Awaited<ReturnType<typeof startTestService>>;

/** One service for the tests of a file or `describe`. The object is filled in before the first of them. */
export function useService(config?: ConfigFile | (() => ConfigFile), options?: ServiceOptions): TestService {
  const service = {} as TestService;
  beforeAll(async () => {
    Object.assign(service, await startTestService(typeof config === 'function' ? config() : config, options));
  });
  afterAll(() => service.stop?.());
  return service;
}
