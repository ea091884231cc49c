import type { Config } from '../../config/index.ts';
import type { Database } from '../../db/database.ts';
import { fingerprintInUse, lockOutOthers, reseal } from '../../db/master-key.ts';
import { newMasterKey, promoteMasterKey, shortFingerprint, stageMasterKey, Vault } from '../../secrets/index.ts';
import { CommandError } from '../shared/errors.ts';
import { masterKeyOf, requireCurrentSchema } from './open.ts';

export interface Rotation {
  /** Of the new key. */
  fingerprint: string;
  /** Null if the database was using the new key already. */
  webhooks: number | null;
  /** Where the data folder now keeps the old key. */
  oldKeyFile: string | null;
}

/** The new key is safely stored before the commit: by the operator who gave it, or else in the data folder. */
export async function rotateMasterKey(
  config: Config,
  db: Database,
  newKey: Buffer = newMasterKey(),
  onProgress: (webhooks: number) => void = () => {},
): Promise<Rotation> {
  await requireCurrentSchema(db);
  const next = new Vault(newKey);
  const isInFolder = !config.masterKey;
  const isDone = (await fingerprintInUse(db)) === next.fingerprint;
  const current = isDone ? null : new Vault(await masterKeyOf(config, db));
  const webhooks =
    current &&
    (await db.transaction(async (session) => {
      await lockOutOthers(session);
      if ((await fingerprintInUse(session)) !== current.fingerprint) {
        throw new CommandError('The database does not use the current master key. Run "hookwright doctor".');
      }
      if (isInFolder) await stageMasterKey(config.dataDir, newKey);
      return reseal(session, current, next, onProgress);
    }));
  const oldKeyFile = isInFolder ? await promoteMasterKey(config.dataDir, () => fingerprintInUse(db)) : null;
  return { fingerprint: shortFingerprint(next.fingerprint), webhooks, oldKeyFile };
}
