import { statfs } from 'node:fs/promises';
import { formatDuration } from '../../base/duration.ts';
import { messageOf } from '../../base/errors.ts';
import type { Config } from '../../config/index.ts';
import type { Database } from '../../db/database.ts';
import { isDiskFull } from '../../db/disk.ts';
import { hasEmbeddedPostgres } from '../../db/embedded/index.ts';
import { hearsNotifications, readServer } from '../../db/inspect.ts';
import { fingerprintInUse } from '../../db/master-key.ts';
import { pendingMigrations } from '../../db/migrate.ts';
import { connectionTo } from '../../features/notices/index.ts';
import { readActivity } from '../../features/stats/index.ts';
import { shortFingerprint } from '../../secrets/index.ts';
import { count, megabytes } from '../shared/output.ts';
import { masterKeyOf, withDatabase } from './open.ts';

export interface Finding {
  check: string;
  status: 'ok' | 'warning' | 'failed';
  detail: string;
}

type CheckResult = Omit<Finding, 'check'>;
type Check = (db: Database, config: Config, url: string) => Promise<CheckResult>;

const MIN_FREE_BYTES = 3 * 1024 ** 3;
const LATE_MS = 60_000;

const ok = (detail: string): CheckResult => ({ status: 'ok', detail });
const warning = (detail: string): CheckResult => ({ status: 'warning', detail });
export const failed = (cause: unknown): CheckResult => ({ status: 'failed', detail: messageOf(cause) });

const SERVER_CHECKS: Record<string, Check> = {
  async database(db, { databaseUrl }) {
    const { version, encoding, isReadOnly, hasFsync } = await readServer(db);
    if (encoding !== 'UTF8') return failed(`Its encoding is ${encoding}. Create it with ENCODING 'UTF8'.`);
    if (isReadOnly) return failed('It is read-only. Point DATABASE_URL at the primary.');
    if (await isDiskFull(db)) return failed('Its disk is full, so no event can be stored. Give it more space.');
    if (!hasFsync) return warning('fsync is off, so a power cut can lose acknowledged events. Turn it on.');
    return ok(`${databaseUrl ? 'Postgres' : 'Embedded Postgres'} ${version}, with fsync on`);
  },

  async notifications(db, _config, url) {
    if (await hearsNotifications(db, url)) return ok('LISTEN and NOTIFY work');
    return failed('A NOTIFY did not arrive. Connect directly, or through a pooler in session mode.');
  },

  async schema(db) {
    const { length } = await pendingMigrations(db, db);
    return length === 0
      ? ok('Up to date')
      : warning(`${count(length, 'migration')} to go; "serve" or "migrate" runs them.`);
  },
};

/** These need the schema of this version. */
const DATA_CHECKS: Record<string, Check> = {
  async 'master key'(db, config) {
    const fingerprint = await fingerprintInUse(db);
    if (!fingerprint) return ok('Nothing is encrypted yet');
    await masterKeyOf(config, db);
    return ok(`The key ${shortFingerprint(fingerprint)} fits the database`);
  },

  async sending(db) {
    const { workers, isPaused, overdueMs } = await readActivity(db);
    if (isPaused) return warning('Paused. "hookwright resume" ends that.');
    if (workers === 0) return warning('No process is sending. Start "hookwright serve".');
    if (overdueMs > LATE_MS) {
      return failed(
        `A retry is ${formatDuration(overdueMs)} overdue, so jobs are not running. Read the service's log.`,
      );
    }
    return ok(`${count(workers, 'process', 'processes')} at work`);
  },

  async webhooks(db) {
    const { failing, disabled } = await readActivity(db);
    if (failing + disabled === 0) return ok('None is failing or disabled');
    return warning(`${failing} failing and ${disabled} disabled. The dashboard says why.`);
  },
};

async function checkDisk(dataDir: string): Promise<CheckResult> {
  const { bavail, bsize } = await statfs(dataDir);
  const free = `${megabytes(bavail * bsize)} free for ${dataDir}`;
  return bavail * bsize < MIN_FREE_BYTES ? warning(`Only ${free}; the write-ahead log alone may take 2 GB.`) : ok(free);
}

async function checkMail(smtpUrl: string): Promise<CheckResult> {
  const { createTransport } = await import('nodemailer');
  const timeouts = { connectionTimeout: 5000, greetingTimeout: 5000, socketTimeout: 5000 };
  await createTransport({ ...connectionTo(smtpUrl), ...timeouts }).verify();
  return ok('The mail server accepts us');
}

/** Looks at everything that the settings name. A check that throws has failed. */
export async function runChecks(config: Config): Promise<Finding[]> {
  const findings: Finding[] = [];
  const record = async (check: string, result: Promise<CheckResult>): Promise<void> =>
    void findings.push({ check, ...(await result.catch(failed)) });

  if (!config.databaseUrl && !(await hasEmbeddedPostgres(config.dataDir))) {
    findings.push({ check: 'database', ...warning(`There is none in ${config.dataDir} yet; "serve" makes it.`) });
  } else {
    await withDatabase(config, async (db, url) => {
      for (const [name, check] of Object.entries(SERVER_CHECKS)) await record(name, check(db, config, url));
      if (findings.find(({ check }) => check === 'schema')?.status !== 'ok') return;
      for (const [name, check] of Object.entries(DATA_CHECKS)) await record(name, check(db, config, url));
    }).catch((error: unknown) => findings.push({ check: 'database', ...failed(error) }));
    if (!config.databaseUrl) await record('disk', checkDisk(config.dataDir));
  }
  if (config.smtpUrl) await record('mail', checkMail(config.smtpUrl));
  return findings;
}
