import { dataCommand, type JsonFlag } from './shared/command.ts';
import { count, show } from './shared/output.ts';
import { withProgress } from './shared/progress.ts';
import { loadSettings } from './shared/settings.ts';

async function run(flags: JsonFlag): Promise<void> {
  const [{ withDatabase }, { migrate }] = await Promise.all([import('./database/open.ts'), import('../db/migrate.ts')]);
  const applied = await withProgress(async (report) => {
    report('Migrating...');
    return withDatabase(await loadSettings(), migrate, { mayCreate: true });
  });
  show(flags, { applied }, () =>
    applied.length > 0 ? `Applied ${count(applied.length, 'migration')}.` : 'The database is up to date.',
  );
}

export const migrateCommand = dataCommand('migrate', 'bring the database up to date, as "serve" also does', [
  'hookwright migrate',
]).action(run);
