import { decodeMasterKey } from '../base/master-key.ts';
import { dataCommand, type JsonFlag } from './shared/command.ts';
import { usageError } from './shared/errors.ts';
import { count, note, show } from './shared/output.ts';
import { withProgress } from './shared/progress.ts';
import { loadSettings } from './shared/settings.ts';

const NEW_KEY = 'HOOKWRIGHT_NEW_MASTER_KEY';
const MAKE_ONE = 'Make one with "openssl rand -base64 32", and store it safely first.';

async function rotate(flags: JsonFlag): Promise<void> {
  const [config, { unquote }, { withDatabase }, { rotateMasterKey }] = await Promise.all([
    loadSettings(),
    import('../config/resolve.ts'),
    import('./database/open.ts'),
    import('./database/rotate.ts'),
  ]);
  const given = unquote(process.env[NEW_KEY] ?? '');
  const newKey = given ? decodeMasterKey(given) : undefined;
  if (newKey === null) throw usageError(`${NEW_KEY}: must be 32 bytes in base64. ${MAKE_ONE}`);
  // A key that we made and only printed could be lost between the commit and the screen.
  if (config.masterKey && !newKey) throw usageError(`Give the new key in ${NEW_KEY}. ${MAKE_ONE}`);

  const rotation = await withProgress((report) =>
    withDatabase(config, (db) =>
      rotateMasterKey(config, db, newKey, (done) => report(`${count(done, 'webhook')} done`)),
    ),
  );
  show(flags, rotation, ({ webhooks, fingerprint }) =>
    webhooks === null
      ? `The database already uses the master key ${fingerprint}.`
      : `Encrypted the secrets of ${count(webhooks, 'webhook')} with the new master key ${fingerprint}.`,
  );
  note(
    config.masterKey
      ? 'Now set HOOKWRIGHT_MASTER_KEY to the new key in every process, and start them.'
      : 'It is in master.key in the data folder. Keep a copy somewhere else.',
  );
  note(`Earlier backups still need the old key${rotation.oldKeyFile ? `, now in ${rotation.oldKeyFile}` : ''}.`);
}

export const rotateMasterKeyCommand = dataCommand(
  'rotate-master-key',
  'encrypt all secrets with a new master key, while the service is stopped',
  ['hookwright rotate-master-key', `HOOKWRIGHT_MASTER_KEY=... ${NEW_KEY}=... hookwright rotate-master-key`],
).action(rotate);
