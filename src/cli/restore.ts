import { describeContents, reportCopy } from './database/summary.ts';
import { dataCommand, type JsonFlag } from './shared/command.ts';
import { readBytes } from './shared/input.ts';
import { note, show } from './shared/output.ts';
import { withProgress } from './shared/progress.ts';
import { loadSettings } from './shared/settings.ts';

async function restore(path: string, flags: JsonFlag): Promise<void> {
  const [config, { requireMasterKey, withDatabase }, { BackupReader }, { restoreBackup }, { removeLocalKey }] =
    await Promise.all([
      loadSettings(),
      import('./database/open.ts'),
      import('../db/backup/read.ts'),
      import('../db/backup/restore.ts'),
      import('./serving/local-key.ts'),
    ]);
  const backup = await BackupReader.open(readBytes(path));
  const { keyFingerprint } = backup.header;
  if (keyFingerprint) await requireMasterKey(config, keyFingerprint);
  const summary = await withProgress((report) => {
    const options = { onProgress: reportCopy(report), finish: removeLocalKey };
    return withDatabase(config, (db) => restoreBackup(db, backup, options), { mayCreate: true });
  });
  show(flags, summary, () => `Restored ${describeContents(summary)}, as they were at ${summary.createdAt}.`);
  note(
    'Sending is paused: what was unfinished then may have been delivered since, and would be sent again.\n' +
      'Make sure that the old service has stopped, start this one with the same master key, and run "hookwright resume".',
  );
}

export const restoreCommand = dataCommand('restore', 'fill an empty database from a backup, with sending paused', [
  'HOOKWRIGHT_DATA_DIR=restored HOOKWRIGHT_MASTER_KEY=$(cat .hookwright/master.key) hookwright restore hookwright.backup',
  'DATABASE_URL=postgres://... HOOKWRIGHT_MASTER_KEY=... hookwright restore hookwright.backup',
])
  .argument('<file>', 'made by "backup"; - for standard input')
  .action(restore);
