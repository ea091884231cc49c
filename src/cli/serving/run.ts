import type { Config } from '../../config/index.ts';
import { fingerprintInUse } from '../../db/master-key.ts';
import { Setting } from '../../entities/setting.ts';
import type { Deps } from '../../server/deps.ts';
import { startService, type Role } from '../../server/service.ts';
import { localUrl } from '../shared/connect.ts';
import { CommandError } from '../shared/errors.ts';
import { announceService, withdrawService } from '../shared/local-service.ts';
import { print } from '../shared/output.ts';
import { aborted } from '../shared/signals.ts';
import { removeLocalKey, replaceLocalKey } from './local-key.ts';
import { welcome } from './welcome.ts';

/** Rejects if the master key is rotated while this process is cut off. It could then only hold up its webhooks. */
function watchMasterKey({ db, listener, vault }: Deps): Promise<never> {
  return new Promise((_resolve, reject) => {
    async function check(): Promise<void> {
      const fingerprint = await fingerprintInUse(db).catch(() => null);
      if (!fingerprint || fingerprint === vault.fingerprint) return;
      reject(new CommandError('The master key has been rotated. Start this process again with the new one.'));
    }
    for (const signal of ['connected', 'setting'] as const) listener.on(signal, () => void check());
    void check();
  });
}

export async function runService(config: Config, role: Role, isDev: boolean, stop: AbortSignal): Promise<void> {
  const service = await startService(config, { role });
  const { deps } = service;
  const url = localUrl(config.host, new URL(service.url).port || 80);
  const isFindable = !config.databaseUrl && role !== 'worker';
  try {
    if (isFindable) await announceService(config.dataDir, { url, key: await replaceLocalKey(deps) });
    const isPaused = await deps.db.orm.existsBy(Setting, { isPaused: true });
    print(welcome({ service, url, config, role, isDev, isPaused }));
    await Promise.race([aborted(stop), watchMasterKey(deps)]);
    deps.log.info('Stopping; requests in flight may finish');
  } finally {
    // What is left behind when these fail is replaced by the next start.
    if (isFindable) await Promise.allSettled([withdrawService(config.dataDir), removeLocalKey(deps.db)]);
    await service.stop();
  }
  // An export to a collector that hangs cannot be cancelled, and would keep the process alive.
  if (deps.tracing) setTimeout(() => process.exit(), 100).unref();
}
