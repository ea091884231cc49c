import type { Session } from '../../db/database.ts';
import { Rowset } from '../../db/rowset.ts';
import type { Attempt } from '../../entities/attempt.ts';

type Converted = 'requestHeaders' | 'responseHeaders' | 'createdAt' | 'retryAt';

/** An attempt as it is stored: headers as JSON text, times in milliseconds. */
export interface AttemptRow extends Omit<Attempt, Converted | 'id' | 'isHalt' | 'isSuccessful'> {
  /** Of the queue's row when it was read. Another `seq` there means that it was halted and queued anew. */
  seq: number;
  requestHeaders: string;
  responseHeaders: string;
  createdAt: number;
  retryAt: number | null;
}

const attempts = new Rowset<AttemptRow>({
  deliveryId: 'text',
  cycle: 'integer',
  number: 'integer',
  tenantId: 'text',
  webhookId: 'text',
  batchId: 'text',
  url: 'text',
  format: 'text',
  templateId: 'text',
  requestHeaders: 'text',
  responseStatus: 'integer',
  responseHeaders: 'text',
  responseBody: 'text',
  errorCode: 'text',
  error: 'text',
  latencyMs: 'integer',
  policyName: 'text',
  policyVersion: 'integer',
  rule: 'text',
  retryAt: 'timestamptz',
  reason: 'text',
  createdAt: 'timestamptz',
});

// A delivery that was halted while its request was in flight stays failed, unless that request got through.
export const LOG_ATTEMPTS = {
  name: 'log-attempts',
  text: `
    with logged as (
      insert into attempt (${attempts.names}) select * from ${attempts.as('a')}
      returning delivery_id, cycle, number, response_status, error_code, retry_at, created_at
    )
    update delivery d set
      attempt_count = a.number,
      response_status = a.response_status,
      next_attempt_at = case when d.failed_at is null then a.retry_at end,
      delivered_at = case when a.error_code is null then a.created_at end,
      failed_at = case when a.error_code is not null
        then coalesce(d.failed_at, case when a.retry_at is null then a.created_at end) end
    from logged a
    where d.id = any(${attempts.array('deliveryId')}) and d.id = a.delivery_id and d.cycle = a.cycle`,
};

const finished = new Rowset<AttemptRow>({ deliveryId: 'text', seq: 'bigint' });

export const DEQUEUE = {
  name: 'dequeue',
  text: `
    delete from due
    where delivery_id = any(${finished.array('deliveryId')}) and seq in (select unnest(${finished.array('seq')})) is true`,
};

const retried = new Rowset<AttemptRow>({
  deliveryId: 'text',
  seq: 'bigint',
  number: 'integer',
  format: 'text',
  templateId: 'text',
  createdAt: 'timestamptz',
  retryAt: 'timestamptz',
});

// The parked members of a batch stay parked: their first member carries the time.
export const RESCHEDULE = {
  name: 'reschedule',
  text: `
    update due d set
      at = coalesce(d.at, r.retry_at), attempt_count = r.number, last_failed_at = r.created_at, format = r.format,
      template_id = r.template_id
    from ${retried.as('r')}
    where d.delivery_id = any(${retried.array('deliveryId')}) and d.delivery_id = r.delivery_id and d.seq = r.seq`,
};

/**
 * Logs the attempts, and moves their deliveries on. Like every writer, it takes the queue's rows before the history's.
 */
export async function recordAttempts(session: Session, rows: AttemptRow[]): Promise<void> {
  const done = rows.filter((row) => row.retryAt === null);
  const again = rows.filter((row) => row.retryAt !== null);
  if (done.length > 0) await session.query(DEQUEUE, finished.values(done));
  if (again.length > 0) await session.query(RESCHEDULE, retried.values(again));
  if (rows.length > 0) await session.query(LOG_ATTEMPTS, attempts.values(rows));
}

export type UnsentRow = Pick<
  AttemptRow,
  'seq' | 'deliveryId' | 'url' | 'errorCode' | 'error' | 'policyName' | 'policyVersion' | 'createdAt'
>;

const unsent = new Rowset<UnsentRow>({
  seq: 'bigint',
  deliveryId: 'text',
  url: 'text',
  errorCode: 'text',
  error: 'text',
  policyName: 'text',
  policyVersion: 'integer',
  createdAt: 'timestamptz',
});

export const RECORD_UNSENT = {
  name: 'record-unsent',
  text: `
    with dequeued as (
      delete from due d using ${unsent.as('u')}
      where d.delivery_id = any(${unsent.array('deliveryId')}) and d.delivery_id = u.delivery_id and d.seq = u.seq
      returning u.*
    ), ended as (
      update delivery d set failed_at = u.created_at, next_attempt_at = null from dequeued u
      where d.id = any(${unsent.array('deliveryId')}) and d.id = u.delivery_id
      returning u.*, d.tenant_id, d.webhook_id, d.cycle, d.attempt_count
    )
    insert into attempt (delivery_id, tenant_id, webhook_id, cycle, number, is_halt, created_at, url,
      error_code, error, reason, policy_name, policy_version)
    select delivery_id, tenant_id, webhook_id, cycle, attempt_count + 1, true, created_at, url,
      error_code, error, error, policy_name, policy_version
    from ended`,
};

/** Fails those of the deliveries that are still queued, each with a log entry that stands for no request. */
export async function recordUnsent(session: Session, rows: UnsentRow[]): Promise<void> {
  await session.query(RECORD_UNSENT, unsent.values(rows));
}

type AttemptKey = Pick<AttemptRow, 'deliveryId' | 'cycle' | 'number'>;

const keys = new Rowset<AttemptKey>({ deliveryId: 'text', cycle: 'integer', number: 'integer' });

/** For each key, whether that attempt is in the log. Settles a commit whose answer was lost. */
export async function areLogged(session: Session, wanted: AttemptKey[]): Promise<boolean[]> {
  const rows = await session.query<{ isLogged: boolean | null }>(
    `select (select true from attempt
             where delivery_id = k.delivery_id and cycle = k.cycle and number = k.number and not is_halt) as "isLogged"
     from ${keys.as('k')}`,
    keys.values(wanted),
  );
  return rows.map((row) => row.isLogged === true);
}

const failures = new Rowset<AttemptRow>({ tenantId: 'text', deliveryId: 'text', cycle: 'integer', number: 'integer' });

export async function noteFinalFailures(session: Session, rows: AttemptRow[]): Promise<void> {
  if (rows.length === 0) return;
  await session.query(
    `insert into final_failure (${failures.names}) select * from ${failures.as('f')}`,
    failures.values(rows),
  );
}
