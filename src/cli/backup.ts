import { dataCommand, type JsonFlag } from './shared/command.ts';
import { CommandError, usageError } from './shared/errors.ts';
import { note, show } from './shared/output.ts';
import { withProgress } from './shared/progress.ts';
import { save, type ForceFlag } from './shared/save.ts';
import { loadSettings } from './shared/settings.ts';
import { describeContents, reportCopy } from './database/summary.ts';

async function backup(path: string, flags: JsonFlag & ForceFlag): Promise<void> {
  if (path === '-' && (flags.json || process.stdout.isTTY)) {
    throw usageError('With "-" the backup itself goes to standard output. Redirect that, and leave out --json.');
  }
  const [config, { withDatabase }, { writeBackup }, { listTables }, { keyPathIn, shortFingerprint }] =
    await Promise.all([
      loadSettings(),
      import('./database/open.ts'),
      import('../db/backup/write.ts'),
      import('../db/backup/catalog.ts'),
      import('../secrets/index.ts'),
    ]);
  const summary = await save(path, flags, (output) =>
    withDatabase(config, async (db) => {
      if ((await listTables(db)).length > 0)
        return withProgress((report) => writeBackup(db, output, reportCopy(report)));
      throw new CommandError('This database holds nothing of Hookwright. Check DATABASE_URL or HOOKWRIGHT_DATA_DIR.');
    }),
  );
  const done = `Saved ${describeContents(summary)}.`;
  if (path === '-') note(done);
  else show(flags, { file: path, ...summary }, () => done);
  if (summary.keyFingerprint) {
    const place = config.masterKey ? 'HOOKWRIGHT_MASTER_KEY' : keyPathIn(config.dataDir);
    note(
      `A restore also needs the master key ${shortFingerprint(summary.keyFingerprint)}, which is not in the backup. ` +
        `Keep a copy of ${place} somewhere else.`,
    );
  }
}

export const backupCommand = dataCommand('backup', 'copy the database to a file, also while the service runs', [
  'hookwright backup hookwright.backup',
  'hookwright backup - | gpg --encrypt --recipient ops > hookwright.backup.gpg',
])
  .argument('<file>', 'where to write it; - for standard output')
  .option('--force', 'replace the file if it exists')
  .action(backup);
